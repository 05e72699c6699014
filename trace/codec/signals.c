#include "trace/codec/signals.h"

#include "trace/codec/bus.h"

#include <stdlib.h>

/* A sequence of numbers begins with its form: a width of 0 to 8 bytes, stored as byte planes, or runs. */
enum { FORM_RUNS = 9, RUN_WORTH = 4 };
enum { VALUES_PLAIN, VALUES_DELTA };

#define SPECIALISED static inline __attribute__((always_inline))

typedef uint64_t sequence_item(const rtr_series *series, size_t index);

static uint64_t gap_at(const rtr_series *series, size_t index)
{
    return series->times[index] - series->times[index - 1] - 1;
}

static uint64_t value_at(const rtr_series *series, size_t index)
{
    return (uint64_t)series->values[index];
}

static uint64_t delta_at(const rtr_series *series, size_t index)
{
    return rtr_zigzag((int64_t)(value_at(series, index) - value_at(series, index - 1)));
}

typedef struct shape {
    unsigned width;
    size_t runs;
    uint64_t likeness; /* how often an item was seen lately, as a stand-in for how well zstd will do */
} shape;

/* Both are inlined so that their calls through the pointer are, too. */
SPECIALISED shape measure(const rtr_series *series, sequence_item *item_at)
{
    uint64_t recent[256] = {0};
    uint64_t all_bits = 0;
    shape found = {0};
    for (size_t i = 1; i < series->count; i++) {
        uint64_t item = item_at(series, i);
        uint64_t *slot = &recent[(item * 0x9e3779b97f4a7c15U) >> 56];
        found.likeness += *slot == item;
        *slot = item;
        found.runs += i == 1 || item != item_at(series, i - 1);
        all_bits |= item;
    }
    for (; all_bits; all_bits >>= 8)
        found.width++;
    return found;
}

SPECIALISED void put_sequence(const rtr_series *series, sequence_item *item_at, shape found, rtr_buffer *out)
{
    if (found.width && found.runs * RUN_WORTH < series->count) {
        rtr_buffer_put_byte(out, FORM_RUNS);
        for (size_t i = 1, end = 1; i < series->count; i = end) {
            while (end < series->count && item_at(series, end) == item_at(series, i))
                end++;
            rtr_buffer_put_varint(out, item_at(series, i));
            rtr_buffer_put_varint(out, end - i - 1);
        }
        return;
    }
    rtr_buffer_put_byte(out, (uint8_t)found.width);
    for (unsigned plane = 0; plane < found.width; plane++)
        for (size_t i = 1; i < series->count; i++)
            rtr_buffer_put_byte(out, (uint8_t)(item_at(series, i) >> (8 * plane)));
}

static void put_column(const rtr_series *series, rtr_buffer *out)
{
    rtr_buffer_put_varint(out, rtr_zigzag(series->values[0]));
    rtr_buffer_put_varint(out, series->count - 1);
    put_sequence(series, gap_at, measure(series, gap_at), out);
    shape plain = measure(series, value_at);
    shape delta = measure(series, delta_at);
    /* Noise repeats a little by chance, and its deltas are a bit wider than itself. */
    bool use_delta = delta.width < plain.width || delta.likeness > plain.likeness + series->count / 16 ||
                     delta.runs * RUN_WORTH < series->count;
    rtr_buffer_put_byte(out, use_delta ? VALUES_DELTA : VALUES_PLAIN);
    if (use_delta)
        put_sequence(series, delta_at, delta, out);
    else
        put_sequence(series, value_at, plain, out);
}

void rtr_signal_encode(const rtr_series *columns, size_t count, rtr_buffer *out)
{
    rtr_buffer section = {0};
    rtr_buffer_put_byte(out, RTR_CODEC_SIGNALS);
    for (size_t i = 0; i < count; i++) {
        section.size = 0;
        put_column(&columns[i], &section);
        rtr_buffer_put_varint(out, section.size);
        rtr_buffer_put(out, section.data, section.size);
    }
    out->failed |= section.failed;
    rtr_buffer_free(&section);
}

static bool read_sequence(rtr_reader *reader, uint64_t *items, size_t count)
{
    unsigned form = rtr_read_byte(reader);
    if (form == FORM_RUNS) {
        for (size_t i = 0; i < count;) {
            uint64_t item = rtr_read_varint(reader);
            uint64_t more = rtr_read_varint(reader);
            if (reader->failed || more >= count - i)
                return false;
            for (size_t end = i + (size_t)more; i <= end; i++)
                items[i] = item;
        }
        return true;
    }
    const uint8_t *planes = rtr_read_bytes(reader, form * count);
    if (form > FORM_RUNS || reader->failed)
        return false;
    for (size_t i = 0; i < count; i++) {
        items[i] = 0;
        for (unsigned plane = 0; plane < form; plane++)
            items[i] |= (uint64_t)planes[plane * count + i] << (8 * plane);
    }
    return true;
}

static bool read_changes(const rtr_chunk *chunk, rtr_reader *reader, size_t changes, rtr_series *series)
{
    uint64_t *times = series->times;
    uint64_t *values = (uint64_t *)series->values;
    if (!read_sequence(reader, times + 1, changes))
        return false;
    unsigned mode = rtr_read_byte(reader);
    if (mode > VALUES_DELTA || !read_sequence(reader, values + 1, changes) || reader->left)
        return false;
    times[0] = chunk->first;
    for (size_t i = 1; i <= changes; i++) {
        if (times[i] >= chunk->last - times[i - 1])
            return false;
        times[i] += times[i - 1] + 1;
        if (mode == VALUES_DELTA)
            values[i] = values[i - 1] + (uint64_t)rtr_unzigzag(values[i]);
        if (values[i] == values[i - 1])
            return false;
    }
    series->count = changes + 1;
    return true;
}

static bool decode_bus(const rtr_chunk *chunk, const rtr_buffer *contents, size_t index, rtr_series *series,
                       rtr_error *error)
{
    if (index >= RTR_BUS_FIELD_COUNT)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "its stream has more columns than a bus");
    rtr_bus_span span = {0};
    bool ok = rtr_bus_decode(contents->data, contents->size, chunk->first, chunk->last, &span, error);
    for (size_t i = 0; ok && i < span.cycles.count; i++)
        ok = rtr_series_add(series, chunk->first + i, rtr_bus_value(span.cycles.items[i], (rtr_bus_field)index)) ||
             rtr_fail_memory(error);
    rtr_bus_span_free(&span);
    return ok;
}

bool rtr_signal_decode(const rtr_chunk *chunk, const rtr_buffer *contents, size_t index, rtr_series *series,
                       rtr_error *error)
{
    rtr_reader reader = rtr_reader_of(contents->data, contents->size);
    unsigned codec = rtr_read_byte(&reader);
    series->count = 0;
    if (codec == RTR_CODEC_BUS)
        return decode_bus(chunk, contents, index, series, error);
    if (codec != RTR_CODEC_SIGNALS)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "codec %u is not known", codec);
    rtr_reader section = {0};
    for (size_t i = 0; i <= index; i++)
        section = rtr_read_section(&reader, rtr_read_varint(&reader));
    int64_t start = rtr_unzigzag(rtr_read_varint(&section));
    uint64_t changes = rtr_read_varint(&section);
    if (!section.failed && changes < RTR_MAX_CHUNK_TICKS) {
        if (!rtr_series_reserve(series, (size_t)changes + 1))
            return rtr_fail_memory(error);
        series->values[0] = start;
        if (read_changes(chunk, &section, (size_t)changes, series))
            return true;
    }
    return rtr_fail(error, RTR_ERROR_DAMAGED, "its list of changes is malformed");
}
