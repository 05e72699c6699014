#include "trace/codec/bus.h"

#include "trace/base/reader.h"
#include "trace/model/chunk.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { FLAGS = RTR_BUS_WRITE | RTR_BUS_FETCH, FLAGS_SHIFT = 16, WITHOUT_DATA = (1 << RTR_BUS_DATA_SHIFT) - 1 };

/* The byte that opens a surprise. Its two low bits are the cycle's flags. */
enum {
    TOKEN_ADDRESS = 4,
    TOKEN_DATA = 8,
    TOKEN_GAP_SHIFT = 4,
    LONG_GAP = 15,
    LONGEST_SURPRISE = 2 + 2 * RTR_VARINT_MAX,
};

/* Code that has not run before mostly reads on from the cycle before, which is a fetch or is in the slot before. */
static uint16_t base_address(const rtr_bus_model *model, const rtr_bus_cycle *slot)
{
    size_t index = (size_t)(slot - model->steps);
    if (*slot)
        return rtr_bus_address(*slot);
    return (uint16_t)((index % RTR_BUS_SLOTS_PER_ADDRESS ? slot[-1] : index / RTR_BUS_SLOTS_PER_ADDRESS) + 1);
}

/* A read that surprised has taught the shadow its byte, so the next one should not. */
static rtr_bus_cycle lesson_of(rtr_bus_cycle step)
{
    return step & RTR_BUS_WRITE ? step : step & WITHOUT_DATA;
}

static void put_surprise(rtr_buffer *surprises, size_t gap, rtr_bus_cycle step, int16_t distance)
{
    uint8_t *token = rtr_buffer_room(surprises, LONGEST_SURPRISE);
    if (!token)
        return;
    uint8_t *out = token + 1;
    *token = (uint8_t)((step & FLAGS) >> FLAGS_SHIFT | (distance ? TOKEN_ADDRESS : 0) |
                       (rtr_bus_data(step) ? TOKEN_DATA : 0) | RTR_MIN(gap, LONG_GAP) << TOKEN_GAP_SHIFT);
    if (gap >= LONG_GAP)
        out = rtr_varint_write(out, gap - LONG_GAP);
    if (distance)
        out = rtr_varint_write(out, rtr_zigzag(distance));
    if (rtr_bus_data(step))
        *out++ = rtr_bus_data(step);
    surprises->size += (size_t)(out - token);
}

void rtr_bus_encode_surprise(rtr_bus_encoder *encoder, rtr_bus_cycle *slot, uint64_t tick, uint32_t address_and_flags,
                             uint8_t data)
{
    rtr_bus_model *model = encoder->model;
    uint16_t address = rtr_bus_address(address_and_flags);
    rtr_bus_cycle step = rtr_bus_cycle_of(address, (uint8_t)(data - model->shadow[address]), address_and_flags & FLAGS);
    size_t index = (size_t)(tick - encoder->first_tick);
    put_surprise(&encoder->surprises, index - encoder->after_surprise, step,
                 (int16_t)(address - base_address(model, slot)));
    encoder->after_surprise = index + 1;
    encoder->block_used[(slot - model->steps) / RTR_BUS_BLOCK_SLOTS] = true;
    model->shadow[address] = data;
    *slot = lesson_of(step);
}

bool rtr_bus_tap_open(rtr_bus_encoder *encoder, uint64_t tick, rtr_bus_tap *tap)
{
    if (!encoder->model && !(encoder->model = calloc(1, sizeof *encoder->model)))
        return false;
    encoder->first_tick = tick - encoder->count;
    *tap = (rtr_bus_tap){encoder, encoder->model, &encoder->model->steps[encoder->slot]};
    return true;
}

void rtr_bus_tap_close(const rtr_bus_tap *tap, uint64_t end)
{
    rtr_bus_encoder *encoder = tap->encoder;
    encoder->slot = (size_t)(tap->slot - tap->model->steps);
    encoder->count = (size_t)(end - encoder->first_tick);
    assert(encoder->count <= RTR_BUS_CHUNK_CYCLES && encoder->slot < RTR_BUS_SLOTS);
}

void rtr_bus_encode(rtr_bus_encoder *encoder, const rtr_bus_cycle *cycles, size_t count)
{
    rtr_bus_tap tap;
    if (!rtr_bus_tap_open(encoder, 0, &tap)) {
        encoder->surprises.failed = true;
        encoder->count += count;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        rtr_bus_tap_cycle(&tap, i, rtr_bus_address(cycles[i]), rtr_bus_data(cycles[i]), cycles[i] & FLAGS);
        rtr_bus_tap_wrap(&tap);
    }
    rtr_bus_tap_close(&tap, count);
}

void rtr_bus_encode_note(rtr_bus_encoder *encoder, const void *bytes, size_t size)
{
    assert(size <= RTR_BUS_NOTE_SIZE);
    rtr_buffer_put_varint(&encoder->notes, encoder->count);
    rtr_buffer_put_byte(&encoder->notes, (uint8_t)size);
    rtr_buffer_put(&encoder->notes, bytes, size);
    encoder->note_count++;
}

static void forget(const rtr_bus_encoder *encoder)
{
    rtr_bus_model *model = encoder->model;
    for (size_t block = 0; block < RTR_COUNT(encoder->block_used); block++)
        if (encoder->block_used[block])
            memset(&model->steps[block * RTR_BUS_BLOCK_SLOTS], 0, RTR_BUS_BLOCK_SLOTS * sizeof model->steps[0]);
    memset(model->shadow, 0, sizeof model->shadow);
}

bool rtr_bus_encoder_finish(rtr_bus_encoder *encoder, rtr_buffer *contents, rtr_error *error)
{
    contents->size = 0;
    rtr_buffer_put_byte(contents, RTR_CODEC_BUS);
    rtr_buffer_put_varint(contents, encoder->count);
    rtr_buffer_put_varint(contents, encoder->note_count);
    rtr_buffer_put(contents, encoder->notes.data, encoder->notes.size);
    rtr_buffer_put(contents, encoder->surprises.data, encoder->surprises.size);
    if (encoder->model)
        forget(encoder);
    *encoder = (rtr_bus_encoder){.model = encoder->model, .surprises = encoder->surprises, .notes = encoder->notes};
    encoder->surprises.size = encoder->notes.size = 0;
    return rtr_buffer_check(&encoder->surprises, error) && rtr_buffer_check(&encoder->notes, error) &&
           rtr_buffer_check(contents, error);
}

void rtr_bus_encoder_free(rtr_bus_encoder *encoder)
{
    free(encoder->model);
    rtr_buffer_free(&encoder->surprises);
    rtr_buffer_free(&encoder->notes);
    *encoder = (rtr_bus_encoder){0};
}

static bool decode_notes(rtr_reader *reader, size_t cycle_count, rtr_bus_span *span, rtr_error *error)
{
    uint64_t earliest = 0;
    for (uint64_t left = rtr_read_varint(reader); left; left--) {
        uint64_t index = rtr_read_varint(reader);
        rtr_bus_note note = {.tick = span->first + index, .size = rtr_read_byte(reader)};
        const uint8_t *bytes = rtr_read_bytes(reader, note.size);
        if (reader->failed || index < earliest || index >= cycle_count || note.size > RTR_BUS_NOTE_SIZE)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "a note on the bus is cut short or out of place");
        memcpy(note.bytes, bytes, note.size);
        if (!RTR_ARRAY_PUSH(span->notes, note))
            return rtr_fail_memory(error);
        earliest = index + 1;
    }
    return true;
}

typedef struct decoder {
    rtr_bus_tap tap;
    rtr_bus_cycle *next;
} decoder;

static inline void take_step(decoder *state, rtr_bus_cycle step)
{
    uint8_t *shadow = &state->tap.model->shadow[rtr_bus_address(step)];
    rtr_bus_cycle cycle = step + ((uint32_t)*shadow << RTR_BUS_DATA_SHIFT);
    *shadow = rtr_bus_data(cycle);
    *state->next++ = cycle;
    rtr_bus_tap_advance(&state->tap, rtr_bus_address(step), step);
    rtr_bus_tap_wrap(&state->tap);
}

static bool decode_cycles(rtr_reader *reader, decoder state, size_t left)
{
    while (reader->left) {
        unsigned token = rtr_read_byte(reader);
        uint64_t gap = token >> TOKEN_GAP_SHIFT;
        if (gap == LONG_GAP)
            gap += rtr_read_varint(reader);
        uint64_t distance = token & TOKEN_ADDRESS ? (uint64_t)rtr_unzigzag(rtr_read_varint(reader)) : 0;
        uint8_t data = token & TOKEN_DATA ? rtr_read_byte(reader) : 0;
        if (reader->failed || gap >= left)
            return false;
        for (left -= gap + 1; gap; gap--)
            take_step(&state, *state.tap.slot);
        uint16_t address = (uint16_t)(base_address(state.tap.model, state.tap.slot) + distance);
        rtr_bus_cycle step = rtr_bus_cycle_of(address, data, token << FLAGS_SHIFT & FLAGS);
        *state.tap.slot = lesson_of(step);
        take_step(&state, step);
    }
    for (; left; left--)
        take_step(&state, *state.tap.slot);
    return !reader->failed;
}

bool rtr_bus_decode(const void *contents, size_t size, uint64_t first, uint64_t last, rtr_bus_span *span,
                    rtr_error *error)
{
    span->first = first;
    span->cycles.count = span->notes.count = 0;
    rtr_reader reader = rtr_reader_of(contents, size);
    if (rtr_read_byte(&reader) != RTR_CODEC_BUS)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "these are not bus cycles");
    uint64_t count = rtr_read_varint(&reader);
    if (!count || count > RTR_BUS_CHUNK_CYCLES || count - 1 != last - first)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "the number of bus cycles does not match the chunk's span");
    if (!decode_notes(&reader, count, span, error))
        return false;
    rtr_bus_model *model = RTR_ARRAY_RESERVE(span->cycles, count) ? calloc(1, sizeof *model) : NULL;
    if (!model)
        return rtr_fail_memory(error);
    bool whole = decode_cycles(&reader, (decoder){{.model = model, .slot = model->steps}, span->cycles.items}, count);
    free(model);
    span->cycles.count = whole ? count : 0;
    return whole || rtr_fail(error, RTR_ERROR_DAMAGED, "the bus cycles are cut short or run past the chunk's end");
}

void rtr_bus_span_free(rtr_bus_span *span)
{
    free(span->cycles.items);
    free(span->notes.items);
    *span = (rtr_bus_span){0};
}
