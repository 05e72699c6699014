#include "tools/viewer/request.h"

#include "trace/base/text.h"

#include <inttypes.h>
#include <string.h>

const char *view_argument(const view_request *request, const char *key)
{
    for (size_t i = 0; i < request->arguments.count; i++)
        if (strcmp(request->arguments.items[i].key, key) == 0)
            return request->arguments.items[i].value;
    return NULL;
}

bool view_need_text(view_request *request, const char *key, const char **text)
{
    *text = view_argument(request, key);
    return *text || rtr_fail(&request->error, RTR_ERROR_INVALID, "the argument '%s' is missing", key);
}

bool view_need_number(view_request *request, const char *key, uint64_t least, uint64_t most, uint64_t *number)
{
    const char *text;
    return view_need_text(request, key, &text) &&
           ((rtr_text_to_u64(text, number) && *number >= least && *number <= most) ||
            rtr_fail(&request->error, RTR_ERROR_INVALID,
                     "'%s' takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'", key, least, most, text));
}

bool view_take_number(view_request *request, const char *key, uint64_t least, uint64_t most, uint64_t *number)
{
    return !view_argument(request, key) || view_need_number(request, key, least, most, number);
}

bool view_need_trace(view_request *request, const char *key, view_entry **entry)
{
    const char *name;
    if (!view_need_text(request, key, &name))
        return false;
    *entry = view_library_find(request->library, name);
    if (*entry)
        return view_entry_open(request->library, *entry, &request->error);
    rtr_fail(&request->error, RTR_ERROR_NOT_FOUND, "%s: no such trace is being viewed", name);
    return false;
}

bool view_need_frame(view_request *request, const char *key, const view_entry *entry, uint64_t *frame)
{
    return view_need_frame_of(request, key, entry->trace, frame);
}

bool view_need_frame_of(view_request *request, const char *key, const rtr_trace *trace, uint64_t *frame)
{
    return view_need_number(request, key, rtr_trace_first_frame(trace), rtr_trace_last_frame(trace), frame);
}

json_t *view_text(const char *text)
{
    return rtr_json_text(text, text ? strlen(text) : 0);
}

json_t *view_take_text(rtr_buffer *text)
{
    json_t *string = rtr_json_text((const char *)text->data, text->size);
    rtr_buffer_free(text);
    return string;
}

json_t *view_integer(uint64_t number)
{
    return json_integer((json_int_t)number);
}

json_t *view_version(uint64_t stamp)
{
    return json_sprintf("%016" PRIx64, stamp);
}

void view_history_add(json_t *history, uint64_t frame, json_t *value)
{
    json_array_append_new(history, json_pack("[I, o]", (json_int_t)frame, value));
}
