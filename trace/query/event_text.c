#include "trace/query/event_text.h"

#include "trace/base/reader.h"
#include "trace/base/text.h"
#include "trace/model/names.h"
#include "trace/write/running_hash.h"

#include <inttypes.h>
#include <string.h>

static const char *opaque_kind(const char *column)
{
    if (strcmp(column, RTR_NAME_KEYFRAME) == 0 || strcmp(column, RTR_NAME_LOAD) == 0)
        return "a savestate";
    if (strcmp(column, RTR_NAME_LEAD_IN) == 0)
        return "a trace";
    if (strcmp(column, RTR_NAME_SAVE) == 0)
        return "a save";
    return strcmp(column, RTR_NAME_SCREENSHOT) == 0 ? "a PNG" : NULL;
}

static void put_numbers(rtr_buffer *text, rtr_reader bytes, size_t width, size_t limit)
{
    while (bytes.left >= width && text->size <= limit)
        rtr_buffer_printf(text, "%s%0*" PRIx64, text->size ? " " : "", 2 * (int)width, rtr_read_le(&bytes, width));
}

static bool put_running_hash(rtr_buffer *text, const char *column, rtr_reader bytes, uint64_t frame)
{
    const char *suffix = strrchr(column, '.');
    rtr_running_hash hash;
    if (!suffix || strcmp(suffix, RTR_RUNNING_SUFFIX) != 0 ||
        !rtr_running_hash_decode(bytes.next, bytes.left, frame, &hash))
        return false;
    rtr_buffer_printf(text, "%016" PRIx64 " for frames %" PRIu64 " to %" PRIu64, hash.value, hash.first, hash.last);
    return true;
}

static void put_bytes(rtr_buffer *text, const char *column, rtr_reader bytes, uint64_t frame, size_t limit)
{
    if (put_running_hash(text, column, bytes, frame))
        return;
    if (strcmp(column, RTR_NAME_PSP_SAMPLES) == 0)
        put_numbers(text, bytes, sizeof(uint32_t), limit);
    else if (memchr(bytes.next, 0, bytes.left) || !rtr_text_is_utf8((const char *)bytes.next, bytes.left))
        put_numbers(text, bytes, 1, limit);
    else
        rtr_buffer_put(text, bytes.next, bytes.left);
}

static void end_text(rtr_buffer *text, size_t limit)
{
    bool is_cut = text->size > limit;
    if (is_cut)
        text->size = limit;
    /* Not in the middle of a character. */
    while (is_cut && text->size && (text->data[text->size] & 0xc0) == 0x80)
        text->size--;
    rtr_buffer_printf(text, "%s", is_cut ? "..." : "");
}

bool rtr_event_text(const char *column_name, rtr_cursor *at_event, size_t limit, rtr_buffer *text, rtr_error *error)
{
    text->size = 0;
    const char *kind = opaque_kind(column_name);
    if (kind) {
        int64_t size = rtr_cursor_value(at_event);
        if (size)
            rtr_buffer_printf(text, "%s of %" PRId64 " bytes", kind, size);
        else
            rtr_buffer_printf(text, "%s that was not kept", kind);
    } else {
        const void *bytes;
        size_t size;
        if (!rtr_cursor_event(at_event, &bytes, &size, error))
            return false;
        put_bytes(text, column_name, rtr_reader_of(bytes, size), rtr_cursor_time(at_event), limit);
    }
    end_text(text, limit);
    return rtr_buffer_check(text, error);
}
