/* The routes for looking at memory: its bytes, their names, and what a typed value means. */
#include "tools/viewer/jobs.h"
#include "tools/viewer/routes.h"
#include "trace/query/names.h"

enum { MOST_BYTES = 4096, MOST_FRAMES = 64 };

static bool need_range(view_request *request, rtr_range *range)
{
    uint64_t address;
    uint64_t size;
    if (!view_need_number(request, "address", 0, UINT32_MAX, &address) ||
        !view_need_number(request, "size", 1, MOST_BYTES, &size))
        return false;
    *range = (rtr_range){(uint32_t)address, (uint32_t)RTR_MIN(size, UINT32_MAX - address + 1)};
    return true;
}

/* Appends two hexadecimal digits for each byte, or "??" where it is unknown. */
static bool put_bytes(rtr_buffer *text, rtr_trace *trace, uint64_t frame, rtr_range range, rtr_error *error)
{
    static const char digits[] = "0123456789abcdef";
    uint8_t bytes[MOST_BYTES];
    for (uint32_t done = 0, size; done < range.size; done += size) {
        rtr_place place = rtr_trace_locate(trace, RTR_SPACE_ALL, range.address + done);
        bool is_known = place.kind != RTR_PLACE_UNKNOWN;
        size = (uint32_t)RTR_MIN(place.size, range.size - done);
        if (is_known && !rtr_trace_read_memory(trace, frame, range.address + done, bytes, size, error))
            return false;
        for (uint32_t i = 0; i < size; i++) {
            rtr_buffer_put_byte(text, is_known ? digits[bytes[i] >> 4] : '?');
            rtr_buffer_put_byte(text, is_known ? digits[bytes[i] & 0xf] : '?');
        }
    }
    return rtr_buffer_check(text, error);
}

bool view_get_memory(view_request *request)
{
    view_entry *entry;
    uint64_t from;
    uint64_t to;
    rtr_range range;
    if (!view_need_trace(request, "trace", &entry) || !view_need_frame(request, "from", entry, &from) ||
        !view_need_number(request, "to", from, from + MOST_FRAMES - 1, &to) || !need_range(request, &range))
        return false;
    request->json =
        json_pack("{s:o, s:o, s:[]}", "from", view_integer(from), "address", view_integer(range.address), "frames");
    bool ok = true;
    for (uint64_t frame = from; ok && frame <= RTR_MIN(to, rtr_trace_last_frame(entry->trace)); frame++) {
        rtr_buffer text = {0};
        ok = put_bytes(&text, entry->trace, frame, range, &request->error);
        json_array_append_new(json_object_get(request->json, "frames"), view_take_text(&text));
    }
    return ok;
}

bool view_list_names(view_task *task)
{
    rtr_range range;
    if (!need_range(&task->request, &range))
        return false;
    bool has_symbols = rtr_trace_symbols(task->traces[0]) != NULL;
    json_t *names = json_array();
    for (uint32_t i = 0; has_symbols && i < range.size; i++) {
        char name[RTR_NAME_TEXT];
        json_array_append_new(names, view_text(rtr_trace_name_at(task->traces[0], range.address + i, 1, name)));
    }
    task->request.json = json_pack("{s:o, s:o}", "address", view_integer(range.address), "names", names);
    return true;
}

/* Finding the symbols may take hashing a disc. */
bool view_get_names(view_request *request)
{
    return view_run_task(request, VIEW_TASK_NAMES, NULL);
}

bool view_get_place(view_request *request)
{
    view_entry *entry;
    const char *text;
    uint64_t frame;
    if (!view_need_trace(request, "trace", &entry) || !view_need_text(request, "value", &text) ||
        !view_need_frame(request, "frame", entry, &frame))
        return false;
    rtr_value value;
    rtr_reading reading;
    rtr_range range;
    if (!rtr_value_parse_column_first(entry->trace, text, &value, &request->error)) {
        if (!rtr_range_parse(entry->trace, text, &range, &(rtr_error){0}))
            return false;
        request->json = json_pack("{s:o}", "address", view_integer(range.address));
        return true;
    }
    if (value.kind != RTR_COLUMN_MEMORY) {
        request->json = json_object();
        return true;
    }
    if (!rtr_value_read_raw(entry->trace, &value, frame, &reading, &request->error))
        return false;
    request->json = json_pack("{s:o, s:i}", "address", view_integer(reading.address), "bytes", (int)value.size.bytes);
    return true;
}
