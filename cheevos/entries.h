/* How the readers of set files add to a set. A mistake in an entry becomes one of the set's problems, so these fail
 * only when memory runs out or the whole set passes a bound. */
#ifndef RTR_CHEEVOS_ENTRIES_H
#define RTR_CHEEVOS_ENTRIES_H

#include "cheevos/set.h"

/* Logic, and where it begins. */
typedef struct rtr_source {
    const char *text;
    rtr_origin origin;
} rtr_source;

typedef struct rtr_entry {
    uint32_t id;
    const char *title; /* these three may be NULL */
    const char *description;
    const char *format;
    bool is_unofficial;
} rtr_entry;

bool rtr_set_add_achievement(rtr_set *set, const rtr_entry *entry, rtr_source trigger, rtr_error *error);
/* From one source of the form STA:…::CAN:…::SUB:…::VAL:…, or from those four apart. */
bool rtr_set_add_leaderboard(rtr_set *set, const rtr_entry *entry, const rtr_source *sources, size_t count,
                             rtr_error *error);
bool rtr_set_add_presence(rtr_set *set, const char *name, const char *script, rtr_error *error);
/* Gives the origin a name that lasts as long as the set. */
bool rtr_set_keep_origin(rtr_set *set, rtr_origin *origin, rtr_error *error);
/* Turns an error about the input into a problem. */
bool rtr_set_keep_problem(rtr_set *set, rtr_error *error);
/* The same for a mistake within an entry, which then counts as broken. */
bool rtr_set_keep_broken(rtr_set *set, const rtr_entry *entry, bool is_leaderboard, rtr_error *error);

/* <id>-User.txt and <id>.json. */
bool rtr_set_read_local(rtr_set *set, const char *path, const rtr_buffer *text, rtr_error *error);
bool rtr_set_read_published(rtr_set *set, const char *path, const rtr_buffer *text, rtr_error *error);

#endif
