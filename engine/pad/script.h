/* A pad script, read from a file and played one frame at a time.
 *
 *     rtr_script_load("route.pad", warnings, &script, error);
 *     for (uint64_t frame = 0; frame < rtr_script_length(script); frame++) {
 *         rtr_move next = rtr_script_next(script);
 *         run(&next.input);
 *     }
 *     rtr_script_free(script);
 */
#ifndef RTR_ENGINE_PAD_SCRIPT_H
#define RTR_ENGINE_PAD_SCRIPT_H

#include "engine/machine.h"

typedef struct rtr_script rtr_script;

/* All that comes from outside the machine in one frame. */
typedef struct rtr_move {
    rtr_input input;
    const char *shot;  /* stores the frame's picture, with a marker of this name unless it is empty */
    const void *state; /* a savestate: loaded before the frame runs, and recorded so that it replays */
    size_t state_size;
} rtr_move;

bool rtr_script_load(const char *path, rtr_warnings warnings, rtr_script **script, rtr_error *error);
/* The name is for messages. The text is copied. */
bool rtr_script_parse(const char *name, const char *text, size_t size, rtr_warnings warnings, rtr_script **script,
                      rtr_error *error);
void rtr_script_free(rtr_script *script);
/* A copy is loaded before the first frame, as a movie may ask. */
bool rtr_script_set_start_state(rtr_script *script, const void *state, size_t size, rtr_error *error);

/* Before the first frame. What the console lacks is left out from now on, with one warning, since one script may serve
 * several consoles. Fails, naming the line, for any other input that would not reach the game. */
bool rtr_script_fit(rtr_script *script, const char *name, const rtr_machine *machine, rtr_warnings warnings,
                    rtr_error *error);

bool rtr_script_needs_multitap(const rtr_script *script);
uint64_t rtr_script_length(const rtr_script *script);
/* Past the end, the pads are at rest. The label of a shot lasts until the next frame. */
rtr_move rtr_script_next(rtr_script *script);

/* Writing scripts. A mask has a space in front, and is nothing at all at rest. */
bool rtr_input_is_at_rest(const rtr_input *input);
void rtr_script_put_mask(rtr_buffer *text, const rtr_input *input);
/* A whole line. */
void rtr_script_put_hold(rtr_buffer *text, const rtr_input *input, uint64_t frames);

#endif
