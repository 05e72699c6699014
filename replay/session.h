/* A machine being recorded, one frame at a time.
 *
 *     rtr_session_power_on(&desc, writer, &session, error);
 *     while (playing)
 *         rtr_session_step(session, &(rtr_move){.input = input}, error);
 *     rtr_session_close(session, error);
 *     rtr_writer_finish(writer, error);
 *
 * It records the machine's memory, the inputs, check values of picture and sound, and keyframes. A process can run
 * one libretro session at a time.
 */
#ifndef RTR_REPLAY_SESSION_H
#define RTR_REPLAY_SESSION_H

#include "engine/machine.h"
#include "engine/pad/script.h"

typedef struct rtr_session rtr_session;

/* Told of each frame that has run. Returning false ends the work early and cleanly. The zero value does nothing. */
typedef struct rtr_progress {
    bool (*report)(void *user, uint64_t done, uint64_t total); /* the total is 0 when it is not known */
    void *user;
} rtr_progress;

/* The writer is borrowed, and has no frames yet. With NULL the machine runs unrecorded. */
bool rtr_session_power_on(const rtr_machine_desc *desc, rtr_writer *writer, rtr_session **session, rtr_error *error);
/* Frees the session even when it fails. */
bool rtr_session_close(rtr_session *session, rtr_error *error);

void rtr_session_set_keyframe_interval(rtr_session *session, uint64_t frames);
/* Takes the state, which the next step loads and records. */
void rtr_session_start_from(rtr_session *session, rtr_buffer *state);
/* rtr_script_prepare, for a caller that takes the steps itself. */
bool rtr_session_prepare_script(rtr_session *session, rtr_script *script, rtr_error *error);
bool rtr_session_step(rtr_session *session, const rtr_move *move, rtr_error *error);
/* Steps until the machine stops, or for `frames`. With 0, a script's end is the limit. The script may be NULL. */
bool rtr_session_run(rtr_session *session, rtr_script *script, uint64_t frames, rtr_progress progress,
                     rtr_error *error);

/* What the column "picture" holds for it. */
int64_t rtr_session_picture_check(const rtr_picture *picture);

/* For its status, picture and sound. */
rtr_machine *rtr_session_machine(rtr_session *session);
const char *rtr_session_core_name(const rtr_session *session);
const char *rtr_session_content_hash(const rtr_session *session);
uint64_t rtr_session_next_frame(const rtr_session *session);
/* Both replace the buffer's contents. A machine without a battery leaves it empty. */
bool rtr_session_save_battery(rtr_session *session, rtr_buffer *battery, rtr_error *error);
bool rtr_session_save_state(rtr_session *session, rtr_buffer *state, rtr_error *error);

#endif
