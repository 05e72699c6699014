/* Writing a chain of pointers in both notations. */
#include "trace/query/bus.h"
#include "trace/query/notation.h"
#include "trace/query/pointer_search.h"

#include <stdlib.h>
#include <string.h>

typedef struct writer {
    rtr_trace *trace;
    const rtr_chain_shape *shape;
    rtr_chain *chain;
    const rtr_area *swapped;
    rtr_error *error;
} writer;

static void put_size(rtr_buffer *text, rtr_value_size size, rtr_value_size usual)
{
    char names[2][RTR_SCALAR_TEXT];
    if (strcmp(rtr_value_size_name(size, names[0]), rtr_value_size_name(usual, names[1])) != 0)
        rtr_buffer_printf(text, ":%s", names[0]);
}

/* Up to so many pointers, with the size of what those lead to. */
static void put_brackets(const writer *out, size_t depth, rtr_value_size size, rtr_buffer *text)
{
    uint32_t address = out->chain->address;
    if (out->swapped)
        address += out->swapped->address - out->swapped->source;
    for (size_t i = 0; i < depth; i++)
        rtr_buffer_printf(text, "[");
    rtr_buffer_printf(text, "0x%04x", address);
    for (size_t i = 0; i < depth; i++) {
        put_size(text, out->shape->pointer_size, rtr_bus_pointer_size(out->trace));
        rtr_buffer_printf(text, "]+0x%x", out->chain->offsets[i]);
    }
    put_size(text, size, RTR_SIZE_OF_BYTE);
}

static bool read_text(const writer *out, const rtr_buffer *text, uint64_t frame, rtr_reading *reading)
{
    rtr_value value;
    rtr_readings readings = {0};
    bool ok = rtr_buffer_check(text, out->error) &&
              rtr_value_parse(out->trace, (const char *)text->data, &value, out->error) &&
              rtr_value_follow(out->trace, &value, frame, frame, &readings, out->error);
    if (ok)
        *reading = readings.items[0];
    free(readings.items);
    return ok;
}

/* Keeps the text if its first byte is the target's on every frame. `flip` is 1 where that is the word's other byte. */
static bool keep_if_right(const writer *out, rtr_buffer *text, uint32_t flip, char **kept)
{
    for (size_t i = 0; i < out->shape->frame_count; i++) {
        rtr_reading reading;
        if (!read_text(out, text, out->shape->frames[i], &reading))
            return false;
        uint32_t listed = rtr_trace_locate(out->trace, RTR_SPACE_ALL, reading.address).address;
        if (reading.kind != RTR_READING_VALUE || (listed ^ flip) != out->shape->targets[i])
            return true;
    }
    *kept = strdup((const char *)text->data);
    return *kept || rtr_fail_memory(out->error);
}

/* The window that a pointer of the chain leads into, on the first frame. */
static bool find_window(const writer *out, size_t index, rtr_bus_window *window)
{
    rtr_buffer text = {0};
    rtr_reading reading;
    rtr_bus bus;
    put_brackets(out, index, out->shape->pointer_size, &text);
    bool ok = read_text(out, &text, out->shape->frames[0], &reading);
    rtr_buffer_free(&text);
    if (!ok)
        return false;
    rtr_bus_of(out->trace, out->shape->pointer_size.bytes, &bus);
    uint64_t pointer = rtr_scalar_bits(rtr_scalar_of(out->shape->pointer_size, reading.raw));
    const rtr_bus_window *found = rtr_bus_window_at(&bus, pointer);
    *window = found ? *found : (rtr_bus_window){0};
    return true;
}

/* Appends the AddAddress for a pointer at `place`. Gives what to add to its result for the address that it leads to. */
static uint32_t put_add_address(rtr_buffer *text, rtr_value_size size, uint32_t place, rtr_bus_window window)
{
    enum { WORD = 2, THREE_BYTES = 3, LOW_24_BITS = 0xffffff };
    uint64_t span = 1;
    while (span < window.size)
        span *= 2;
    bool needs_mask = window.first && window.first != window.listed && window.first % span == 0;
    uint32_t dropped = needs_mask ? window.first : 0;
    if (window.is_swapped) {
        /* The RAM is 64 KiB, so the low word says it all. */
        place += size.bytes - WORD;
        size = (rtr_value_size){.bytes = WORD, .kind = 'u'};
        needs_mask = false;
    } else if (needs_mask && !size.big_endian && span <= LOW_24_BITS + 1 && !(window.first & LOW_24_BITS)) {
        size.bytes = THREE_BYTES;
        needs_mask = false;
    }
    rtr_buffer_printf(text, "I:");
    rtr_notation_put_operand(text, size, place);
    if (needs_mask)
        rtr_buffer_printf(text, "&%u", (uint32_t)(span - 1));
    rtr_buffer_printf(text, "_");
    return window.listed - (window.first - dropped);
}

static bool write_achievement(const writer *out, rtr_buffer *text)
{
    uint32_t place = out->chain->address;
    for (size_t i = 0; i < out->chain->depth; i++) {
        rtr_bus_window window;
        if (!find_window(out, i, &window))
            return false;
        place = put_add_address(text, out->shape->pointer_size, place, window) + out->chain->offsets[i];
    }
    rtr_value_size size = out->shape->size;
    uint32_t flip = out->swapped && size.bytes == 1;
    if (out->swapped && size.bytes > 2)
        return true;
    if (out->swapped)
        size.big_endian = !size.big_endian;
    return !rtr_notation_put_operand(text, size, place ^ flip) ||
           keep_if_right(out, text, flip, &out->chain->achievement);
}

bool rtr_chain_write(rtr_trace *trace, const rtr_chain_shape *shape, rtr_chain *chain, rtr_error *error)
{
    writer out = {trace, shape, chain, rtr_bus_swapped_area(trace, chain->address), error};
    rtr_buffer text = {0};
    put_brackets(&out, chain->depth, shape->size, &text);
    bool ok = keep_if_right(&out, &text, out.swapped != NULL, &chain->text);
    text.size = 0;
    ok = ok && (!chain->text || write_achievement(&out, &text));
    rtr_buffer_free(&text);
    return ok;
}
