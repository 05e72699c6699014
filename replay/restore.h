/* The steps of a session that a replay takes one by one. */
#ifndef RTR_REPLAY_RESTORE_H
#define RTR_REPLAY_RESTORE_H

#include "replay/session.h"
#include "trace/model/ranges.h"

/* Powers the machine on. It cannot step until it is attached. */
bool rtr_session_open(const rtr_machine_desc *desc, const char *content_hash, rtr_session **session, rtr_error *error);
/* Takes the battery that a frontend has put into the machine since it opened, to record it as the start. */
void rtr_session_note_battery(rtr_session *session, rtr_buffer *battery);
/* Records to this writer from the given frame on; with NULL, to one of its own that keeps nothing. */
bool rtr_session_attach(rtr_session *session, rtr_writer *writer, uint64_t frame, rtr_error *error);
rtr_writer *rtr_session_writer(rtr_session *session);
/* Takes a tidy list. Writers that are attached from now on get check values in its place, and no keyframes. */
void rtr_session_leave_out(rtr_session *session, rtr_ranges *ranges);
/* All of one of the machine's regions, as it was when the last frame ended. */
const uint8_t *rtr_session_last_memory(const rtr_session *session, size_t region);

/* Fails unless a savestate of another build may be loaded: that must be allowed, and the state hold no code. */
bool rtr_session_check_other_state(const rtr_session *session, bool allowed, rtr_error *error);
/* No state holds the settings, so those of a keyframe's frame come first. */
bool rtr_session_change_settings(rtr_session *session, const char *text, size_t size, rtr_error *error);
/* Loads a keyframe that the trace has at this frame. */
bool rtr_session_load_keyframe(rtr_session *session, uint64_t frame, const rtr_buffer *state, rtr_error *error);
/* Runs the last frame again from the state that it began in, and records nothing of that. Its move loaded no state and
 * changed no settings. */
bool rtr_session_repeat(rtr_session *session, const rtr_buffer *state, const rtr_move *move, rtr_error *error);
/* Ends the first frame after attaching without running it: the machine has already been brought to its state. What
 * running it would have emitted is copied from the trace. */
bool rtr_session_take_over(rtr_session *session, rtr_trace *trace, rtr_error *error);
/* In place of taking over, for a machine that is at the end of the frame before: the first frame is run like any other,
 * and gets the keyframe that the trace starts from. */
void rtr_session_open_trace(rtr_session *session);
/* Attaches and takes over in one, for a run that has parted from its trace: the first frame gets the run's own signals,
 * and of its events only a stop. */
bool rtr_session_carry_on(rtr_session *session, rtr_writer *writer, rtr_error *error);

#endif
