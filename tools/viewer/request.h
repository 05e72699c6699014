/* What a route is given and what it answers, without HTTP's plumbing. */
#ifndef RTR_TOOLS_VIEWER_REQUEST_H
#define RTR_TOOLS_VIEWER_REQUEST_H

#include "tools/viewer/library.h"

typedef struct view_request {
    view_library *library;
    struct view_replayers *replayers;
    RTR_ARRAY(rtr_option) arguments;

    /* The answer is the JSON, or else the PNG, or else empty. Beside a PNG the JSON goes in a header. */
    json_t *json;
    rtr_buffer png;
    rtr_error error;
} view_request;

/* NULL when it was not given. */
const char *view_argument(const view_request *request, const char *key);
bool view_need_text(view_request *request, const char *key, const char **text);
bool view_need_number(view_request *request, const char *key, uint64_t least, uint64_t most, uint64_t *number);
/* Opens the trace that the argument names. */
bool view_need_trace(view_request *request, const char *key, view_entry **entry);
bool view_need_frame(view_request *request, const char *key, const view_entry *entry, uint64_t *frame);

/* NULL gives the empty string. */
json_t *view_text(const char *text);
/* Frees the buffer. */
json_t *view_take_text(rtr_buffer *text);
json_t *view_integer(uint64_t number);
json_t *view_version(uint64_t stamp);
/* A history is an array of [frame, value] by rising frame. It takes the value. */
void view_history_add(json_t *history, uint64_t frame, json_t *value);

#endif
