/* The hash by which RetroAchievements knows a game: an MD5 of the parts of its files that each console's rule names.
 * The rules are as in src/rhash of rcheevos. */
#ifndef RTR_REPLAY_GAME_HASH_GAME_HASH_H
#define RTR_REPLAY_GAME_HASH_GAME_HASH_H

#include "trace/model/map.h"

#include <retrace/trace.h>

enum { RTR_GAME_HASH_TEXT = 33 };

/* The console may be NULL. Fails, saying why, for content that has no such hash. */
bool rtr_game_hash(const rtr_console_map *console, const char *path, char hash[RTR_GAME_HASH_TEXT], rtr_error *error);
/* Whether it was recorded with content for a console that RetroAchievements has. */
bool rtr_trace_has_game(const rtr_trace *trace);
/* The one that the trace records, or else that of its content, if that can be found. */
bool rtr_game_hash_of_trace(const rtr_trace *trace, char hash[RTR_GAME_HASH_TEXT], rtr_error *error);

#endif
