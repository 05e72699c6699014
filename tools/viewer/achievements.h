/* A set's results on one trace, worked out again when either changes. */
#ifndef RTR_TOOLS_VIEWER_ACHIEVEMENTS_H
#define RTR_TOOLS_VIEWER_ACHIEVEMENTS_H

#include "cheevos/run.h"
#include "tools/viewer/library.h"

typedef struct view_cheevos {
    rtr_set *set; /* empty when there are no files */
    rtr_words files;
    uint64_t stamp;
    rtr_evaluator *evaluator;
    uint64_t contents; /* of the trace that the results are for */
    rtr_run *run;      /* of the achievement whose conditions were last asked for */
} view_cheevos;

/* Brings entry->cheevos up to date with the set's files and the open trace. */
bool view_cheevos_update(view_library *library, view_entry *entry, rtr_error *error);
/* Both take NULL. The first is for just before the trace closes. */
void view_cheevos_release_trace(view_cheevos *cheevos);
void view_cheevos_free(view_cheevos *cheevos);

/* NULL, with an error, when the text is not an achievement's id. */
const rtr_timeline *view_cheevos_timeline(const view_cheevos *cheevos, const char *id, rtr_error *error);
/* The files, problems and achievements. */
json_t *view_set_json(const view_cheevos *cheevos, const rtr_trace *trace);
/* Each condition as it is written, with its history over the frames. */
bool view_conditions_json(view_entry *entry, const char *id, rtr_slice frames, json_t **conditions, rtr_error *error);

/* The size as a value's name spells it. */
const char *view_size_name(rtr_size size);
json_t *view_number_json(rtr_number number);

#endif
