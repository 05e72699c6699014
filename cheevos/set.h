/* The inside of a set, for our own tools. The basics are in <retrace/cheevos.h>. */
#ifndef RTR_CHEEVOS_SET_H
#define RTR_CHEEVOS_SET_H

#include "cheevos/notes.h"
#include "cheevos/presence.h"
#include "trace/base/words.h"

#include <retrace/cheevos.h>

/* What achievements and leaderboards have in common. */
typedef struct rtr_asset {
    uint32_t id;
    char *title;
    char *description;
    bool is_unofficial; /* on the server, but not in the set that players get */
} rtr_asset;

typedef struct rtr_achievement {
    rtr_asset asset;
    rtr_logic trigger;
} rtr_achievement;

typedef enum rtr_board_part {
    RTR_BOARD_START,
    RTR_BOARD_CANCEL,
    RTR_BOARD_SUBMIT,
    RTR_BOARD_VALUE,
    RTR_BOARD_PROGRESS, /* optional: it has no groups when absent */
    RTR_BOARD_PART_COUNT,
} rtr_board_part;

/* "start", "cancel" and so on. */
const char *rtr_board_part_name(rtr_board_part part);

typedef struct rtr_leaderboard {
    rtr_asset asset;
    rtr_logic parts[RTR_BOARD_PART_COUNT];
    const rtr_value_format *format;
} rtr_leaderboard;

/* An entry that has a mistake. It is left out, and so is an earlier file's entry that it was to replace. */
typedef struct rtr_broken_entry {
    rtr_asset asset;
    bool is_leaderboard;
    size_t problem; /* its place among the set's */
} rtr_broken_entry;

struct rtr_set {
    char *name;                              /* the first file's path, for messages */
    RTR_ARRAY(rtr_achievement) achievements; /* in file order */
    RTR_ARRAY(rtr_leaderboard) leaderboards;
    rtr_presence presence; /* it has no displays when there is no script */
    rtr_notes notes;
    rtr_words problems;
    RTR_ARRAY(rtr_broken_entry) broken;
    rtr_words files;      /* that its logic came from */
    uint32_t console_id;  /* RetroAchievements' number, or 0 when no file gave one */
    uint32_t module_game; /* the game's id, if the first file is a module */
    size_t logic_size;    /* of every achievement and leaderboard that was added */
};

/* A path, or else a trigger, or a leaderboard that begins "STA:". */
bool rtr_set_open(const char *path_or_logic, rtr_set **set, rtr_error *error);
/* The same for text that must never be taken for a path. */
bool rtr_set_from_logic(const char *logic, rtr_set **set, rtr_error *error);
/* These take <id>-Rich.txt (unless the set has a script) and <id>-Notes.json from beside the set's file, if they are
 * there. The set's own notes stay on top, and a file of notes that cannot be read is only a warning. */
bool rtr_set_add_presence_beside(rtr_set *set, rtr_error *error);
bool rtr_set_add_notes_beside(rtr_set *set, rtr_warnings warnings, rtr_error *error);

/* NULL when there is none. */
const rtr_achievement *rtr_set_find(const rtr_set *set, uint32_t id);
const rtr_leaderboard *rtr_set_find_leaderboard(const rtr_set *set, uint32_t id);
bool rtr_set_require(const rtr_set *set, uint32_t id, const rtr_achievement **achievement, rtr_error *error);
/* By id or by title. */
bool rtr_set_resolve_achievement(const rtr_set *set, const char *name, size_t *index, rtr_error *error);
bool rtr_set_resolve_leaderboard(const rtr_set *set, const char *name, size_t *index, rtr_error *error);

/* An address that the logic reads directly, not through a pointer. */
typedef struct rtr_read {
    uint32_t address;
    uint32_t bytes;
} rtr_read;

typedef RTR_ARRAY(rtr_read) rtr_reads;

/* Both add to the list, and leave it sorted and without repeats. */
bool rtr_logic_list_reads(const rtr_logic *logic, rtr_reads *reads, rtr_error *error);
bool rtr_set_list_reads(const rtr_set *set, rtr_reads *reads, rtr_error *error);

/* With nothing in it. Free it even after a failure. */
bool rtr_set_create(const char *name, rtr_set **set, rtr_error *error);

/* Where the ids that an editor gives to local achievements begin. */
enum { RTR_FIRST_LOCAL_ID = 111000001 };

#endif
