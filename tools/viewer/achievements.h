/* A set's results on one trace, worked out again when either changes.
 *
 * A *subject* is one entry of the set. Its name is an achievement's id, leaderboard:ID or presence; or logic:TEXT, for
 * a trigger or leaderboard that is in no file. */
#ifndef RTR_TOOLS_VIEWER_ACHIEVEMENTS_H
#define RTR_TOOLS_VIEWER_ACHIEVEMENTS_H

#include "cheevos/inspection.h"
#include "cheevos/run.h"
#include "tools/viewer/set_files.h"

#define VIEW_BOARD_PREFIX "leaderboard:"
#define VIEW_LOGIC_PREFIX "logic:"
#define VIEW_PRESENCE "presence"

/* A leaderboard's states and shown values, as far as they have been asked for. */
typedef struct view_attempts {
    const rtr_leaderboard *board;
    uint64_t version; /* of the trace */
    uint64_t end;     /* the first frame that they do not cover */
    rtr_series states;
    rtr_series values;
} view_attempts;

typedef struct view_cheevos {
    rtr_set *set; /* empty when there are no files */
    view_set_files files;
    rtr_words unread;
    rtr_evaluator *evaluator;
    uint64_t edition;  /* of the trace that the results are for */
    rtr_error failure; /* its code is 0 unless the set could not be run, as on a damaged trace */

    /* Of the subject that was last looked into. */
    rtr_run *run;
    rtr_inspection *inspection;
    rtr_section trigger;
    rtr_moment moment;
    view_attempts attempts;

    struct view_cheevos *trial; /* of the logic that was last tried */
    char *logic;                /* in a trial */
} view_cheevos;

typedef struct view_subject {
    const view_entry *entry;
    view_cheevos *cheevos;        /* the entry's, or its trial */
    const rtr_timeline *timeline; /* of an achievement */
    const rtr_leaderboard *board; /* for presence, both are NULL */
} view_subject;

/* Brings entry->cheevos up to date with the open trace; the first also with the set's files. */
bool view_cheevos_reload(view_library *library, view_entry *entry, rtr_error *error);
bool view_cheevos_update(view_library *library, view_entry *entry, rtr_error *error);
/* Both take NULL. The first is for just before the trace closes. */
void view_cheevos_release_trace(view_cheevos *cheevos);
void view_cheevos_free(view_cheevos *cheevos);

bool view_subject_find(view_library *library, view_entry *entry, const char *name, view_subject *subject,
                       rtr_error *error);
/* It lasts until another frame or subject is inspected. An achievement has one section. */
bool view_subject_at(const view_subject *subject, uint64_t frame, const rtr_moment **moment, rtr_error *error);

/* outcomes.c: the files, problems, findings and entries. */
json_t *view_set_json(const view_library *library, const view_entry *entry, const view_cheevos *cheevos);
/* conditions.c: adds `sections` and `conditions` to the object, each with its history over the frames. */
bool view_add_conditions(const view_subject *subject, rtr_slice frames, json_t *object, rtr_error *error);
/* The size as a value's name spells it. */
const char *view_size_name(rtr_size size);
/* "0x8000 was never recorded", and why if the trace tells. */
json_t *view_unrecorded_json(const rtr_trace *trace, uint32_t address);

#endif
