/* A set's results as values to follow through time: state:SUBJECT and measured:SUBJECT (see achievements.h).
 *
 * The state of presence is its text, and a leaderboard measures what its tracker shows. state:leaderboards has the
 * events of them all. */
#ifndef RTR_TOOLS_VIEWER_RESULTS_H
#define RTR_TOOLS_VIEWER_RESULTS_H

#include "tools/viewer/achievements.h"

typedef enum view_result_kind {
    VIEW_RESULT_NONE,
    VIEW_RESULT_STATE,
    VIEW_RESULT_MEASURED,
    VIEW_RESULT_PRESENCE,
    VIEW_RESULT_EVENTS,
} view_result_kind;

typedef struct view_result {
    view_result_kind kind;
    view_subject subject;
} view_result;

bool view_names_result(const char *name);
bool view_result_find(view_library *library, view_entry *entry, const char *name, view_result *result,
                      rtr_error *error);
bool view_result_load(const view_result *result, uint64_t from, uint64_t to, rtr_series *series, rtr_error *error);

/* These three take a value of that series. The number is NAN where there is none. A state is one of the bits. */
double view_result_number(const view_result *result, int64_t value);
uint32_t view_result_bits(const view_result *result, int64_t value);
json_t *view_result_json(const view_result *result, int64_t value);

/* For presence, adds to a plot the `texts` that stay for so many frames or more. */
void view_result_add_texts(const view_result *result, rtr_slice frames, uint64_t shortest, json_t *plot);
/* Adds `presence` to an answer, and for a subject's name that is not NULL its `sections` and `conditions`. What cannot
 * be worked out is left empty, and `set_error` says why. */
void view_add_set_histories(view_library *library, view_entry *entry, const char *name, rtr_slice frames,
                            json_t *answer);

#endif
