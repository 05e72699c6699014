/* What an archive holds, which of it is the game, and taking it out safely. Errors name no archive. */
#ifndef RTR_REPLAY_ARCHIVES_MEMBERS_H
#define RTR_REPLAY_ARCHIVES_MEMBERS_H

#include "replay/archives/reader.h"
#include "trace/base/buffer.h"

typedef struct rtr_member {
    char *name;
    uint64_t size;
    bool is_text; /* only ever set for a .md, which may be Markdown or a Mega Drive's ROM */
} rtr_member;

typedef RTR_ARRAY(rtr_member) rtr_members;

/* Fails for a bomb, and for a name that leads out of the archive. Free the list even then. */
bool rtr_members_list(const char *archive, rtr_members *members, rtr_error *error);
void rtr_members_free(rtr_members *members);
/* Adds a file's size to the total, and fails when that is too much for an archive of this size. Every file counts,
 * since in a 7z the way to one leads through those before it. */
bool rtr_members_count_size(uint64_t *total, uint64_t size, uint64_t archive_size, rtr_error *error);
/* Writes the file that the reader is at, and fails if it is not the size that it claims. */
bool rtr_member_write(rtr_packed *packed, const rtr_packed_file *file, const char *path, rtr_error *error);

/* choice.c. The name may be NULL, and need not include the member's folder. NULL after a failure. */
const rtr_member *rtr_members_choose(const rtr_members *members, const char *name, rtr_error *error);
/* Whether it may read the files beside it, as a cue sheet or a PSP program does. */
bool rtr_member_needs_others(const rtr_member *member);

#endif
