/* A savestate on the disk, and whether it belongs to a machine and its game. */
#ifndef RTR_REPLAY_STARTS_STATE_FILE_H
#define RTR_REPLAY_STARTS_STATE_FILE_H

#include "engine/machine.h"
#include "trace/base/file.h"

typedef struct rtr_state_file {
    const char *path;                   /* borrowed */
    rtr_buffer state;                   /* as the machine takes it */
    char content_hash[RTR_SHA256_TEXT]; /* of the game that it says it is of; empty if it does not say */
    bool was_wrapped;                   /* so RetroArch wrote it, unless it has that hash */
} rtr_state_file;

/* Free `file->state` even after a failure. */
bool rtr_state_file_read(const char *path, rtr_state_file *file, rtr_error *error);
/* The same for a file whose bytes are already in `file->state`. */
bool rtr_state_file_unwrap(rtr_state_file *file, rtr_error *error);
/* Has a state say which content it is of, if it does not already, in a way that RetroArch still loads. */
void rtr_state_name_content(rtr_buffer *state, const char *content_hash);

/* Tries the state on a machine that has just been opened with this description, and that can then only be closed.
 * Fails with the cause for a state of another core or game. `date` is as in rtr_state_facts. */
bool rtr_state_file_try(const rtr_state_file *file, rtr_machine *machine, const rtr_machine_desc *desc,
                        const char *content_hash, bool other_game, int64_t *date, rtr_error *error);

#endif
