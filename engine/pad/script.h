/* A pad script, read from a file and played one frame at a time.
 *
 *     rtr_script_load("route.pad", warnings, &script, error);
 *     while (rtr_script_prepare(script, machine, has_run, error) && !rtr_script_is_over(script)) {
 *         rtr_move next = rtr_script_next(script);
 *         run(&next.input);
 *     }
 *     rtr_script_free(script);
 */
#ifndef RTR_ENGINE_PAD_SCRIPT_H
#define RTR_ENGINE_PAD_SCRIPT_H

#include "engine/machine.h"
#include "trace/query/poke.h"
#include "trace/symbols/symbols.h"

typedef struct rtr_script rtr_script;

/* All that comes from outside the machine in one frame. */
typedef struct rtr_move {
    rtr_input input;
    const char *shot;  /* stores the frame's picture, with a marker of this name unless it is empty */
    const void *state; /* a savestate: loaded before the frame runs, and recorded so that it replays */
    size_t state_size;
    const rtr_poke *pokes; /* written in their order, after any state is loaded */
    size_t poke_count;
    bool state_is_own; /* it was saved in this run, after `state_frame`; achievements go back to that frame */
    uint64_t state_frame;
    const char *settings; /* for the machine's change_settings, before all else; none leaves them as they are */
    size_t settings_size;
    bool was_saved; /* the caller has saved one state since the last frame, before any of the above */
} rtr_move;

bool rtr_script_load(const char *path, rtr_warnings warnings, rtr_script **script, rtr_error *error);
/* The name is for messages. The text is copied. */
bool rtr_script_parse(const char *name, const char *text, size_t size, rtr_warnings warnings, rtr_script **script,
                      rtr_error *error);
void rtr_script_free(rtr_script *script);

/* The first line that has a name for an address, or 0. Such a script needs symbols before it is fitted. */
uint32_t rtr_script_first_name(const rtr_script *script);
void rtr_script_take_symbols(rtr_script *script, rtr_symbols *symbols);

/* Before the first frame. What the console lacks is left out from now on, with one warning, since one script may serve
 * several consoles. Fails, naming the line, for any other input or poke that would not reach the game. */
bool rtr_script_fit(rtr_script *script, const char *name, rtr_machine *machine, rtr_warnings warnings,
                    rtr_error *error);

bool rtr_script_needs_multitap(const rtr_script *script);
/* With each `wait until` at its longest. */
uint64_t rtr_script_length(const rtr_script *script);
/* The line of a poke or freeze that no frame of the script follows, or 0. */
uint32_t rtr_script_last_poke(const rtr_script *script);
/* Before each frame: carries out the commands that take no time, and ends a `wait until` whose condition holds. That is
 * not looked at until the machine has run. Fails when such a wait is out of time. */
bool rtr_script_prepare(rtr_script *script, const rtr_machine *machine, bool has_run, rtr_error *error);
/* Whether the last rtr_script_prepare came to the end. */
bool rtr_script_is_over(const rtr_script *script);
/* Past the end, the pads are at rest and what is frozen stays so. The move lasts until the script is next used. */
rtr_move rtr_script_next(rtr_script *script);

/* Writing scripts. A mask has a space in front, and is nothing at all at rest. */
bool rtr_input_is_at_rest(const rtr_input *input);
void rtr_script_put_mask(rtr_buffer *text, const rtr_input *input);
/* A whole line. */
void rtr_script_put_hold(rtr_buffer *text, const rtr_input *input, uint64_t frames);

#endif
