/* What the recorder captures: columns of 1, 2 or 4 bytes over the addresses that have notes. */
#ifndef RTR_TOOLS_AUTHOR_WATCHLIST_H
#define RTR_TOOLS_AUTHOR_WATCHLIST_H

#include "cheevos/set.h"

typedef struct author_watch {
    uint32_t address;
    uint32_t bytes;
    const rtr_note *note; /* which may begin before the address */
} author_watch;

/* By address, one for each. It borrows the notes. */
typedef RTR_ARRAY(author_watch) author_watchlist;

/* A note longer than `longest` bytes is recorded up to there, and beyond it only where the set reads. */
bool author_watchlist_make(const rtr_notes *notes, const rtr_reads *reads, uint32_t longest, author_watchlist *list,
                           rtr_error *error);
/* The column that has the byte and starts nearest to it, or NULL. */
const author_watch *author_watchlist_find(const author_watchlist *list, uint64_t address);
/* The caller frees it. */
char *author_watch_label(const author_watch *watch);
/* Without the opening comment. */

#define AUTHOR_GUESS_MARK " -- size guessed from prose"

bool author_watchlist_to_lua(const author_watchlist *list, bool marks_guesses, rtr_buffer *lua, rtr_error *error);

#endif
