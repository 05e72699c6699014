/* The worker's side of a job (jobs.h). A task answers one request, with traces of its own and no library.
 *
 * The worker is given an order, and is then asked empty questions. It answers each with its progress, or at last with
 * the result. */
#ifndef RTR_TOOLS_VIEWER_TASK_H
#define RTR_TOOLS_VIEWER_TASK_H

#include "replay/replay.h"
#include "tools/viewer/request.h"
#include "trace/base/os/child.h"

typedef enum view_task_kind {
    VIEW_TASK_ASSERTION,
    VIEW_TASK_CUT,
    VIEW_TASK_DIFF,
    VIEW_TASK_EVENTS,
    VIEW_TASK_GIF,
    VIEW_TASK_NAMES,
    VIEW_TASK_PARTING,
    VIEW_TASK_SEARCH,
    VIEW_TASK_STEPS,
    VIEW_TASK_WHY,
    VIEW_TASK_KIND_COUNT,
} view_task_kind;

typedef struct view_task {
    /* The order. */
    view_task_kind kind;
    view_request request; /* its arguments; the answer goes here too */
    const char *store;
    const char *symbols; /* may be NULL */
    bool assumes_zero;
    rtr_machine_desc machine;
    const char *names[2]; /* as entries have them; the second may be NULL */
    rtr_words files;

    /* What the worker makes of it. */
    rtr_trace *traces[2];
    rtr_replay_desc replays[2];
} view_task;

/* The worker ends by being ended, so a task need not free its answer or close its traces. */
typedef bool view_task_function(view_task *task);

view_task_function view_make_assertion, view_make_cut, view_compare, view_list_events, view_make_gif, view_list_names,
    view_find_parting, view_search, view_list_steps, view_find_writers;

extern const rtr_worker view_task_worker;

/* For the server. Reading fills in the request's answer, or its error. */
void view_task_write_order(const view_task *task, rtr_buffer *order);
bool view_task_read_answer(const rtr_buffer *answer, view_request *request);

#endif
