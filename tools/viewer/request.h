/* What a route is given and what it answers, without HTTP's plumbing. */
#ifndef RTR_TOOLS_VIEWER_REQUEST_H
#define RTR_TOOLS_VIEWER_REQUEST_H

#include "tools/viewer/library.h"

typedef RTR_ARRAY(rtr_option) view_arguments;

typedef struct view_request {
    view_library *library;
    struct view_replayers *replayers;
    struct view_jobs *jobs;
    view_arguments arguments;

    /* The answer is the JSON, or else the PNG, or else empty. Beside a PNG the JSON goes in a header. */
    json_t *json;
    rtr_buffer png;
    rtr_buffer file; /* to be saved, and sent as a PNG is */
    bool is_pending; /* the JSON is only the progress so far */
    rtr_error error;
} view_request;

/* NULL when it was not given. */
const char *view_argument(const view_request *request, const char *key);
bool view_need_text(view_request *request, const char *key, const char **text);
bool view_need_number(view_request *request, const char *key, uint64_t least, uint64_t most, uint64_t *number);
/* Leaves the number as it is when the argument was not given. */
bool view_take_number(view_request *request, const char *key, uint64_t least, uint64_t most, uint64_t *number);
/* Opens the trace that the argument names. */
bool view_need_trace(view_request *request, const char *key, view_entry **entry);
bool view_need_frame(view_request *request, const char *key, const view_entry *entry, uint64_t *frame);
bool view_need_frame_of(view_request *request, const char *key, const rtr_trace *trace, uint64_t *frame);

/* NULL gives the empty string. */
json_t *view_text(const char *text);
/* Frees the buffer. */
json_t *view_take_text(rtr_buffer *text);
json_t *view_integer(uint64_t number);
json_t *view_version(uint64_t stamp);
/* A history is an array of [frame, value] by rising frame. It takes the value. */
void view_history_add(json_t *history, uint64_t frame, json_t *value);

#endif
