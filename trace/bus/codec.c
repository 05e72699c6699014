#include "trace/bus/codec.h"

#include "trace/base/reader.h"
#include "trace/chunk.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLOTS_PER_ADDRESS = 8,
    SLOT_COUNT = RTR_BUS_ADDRESSES * SLOTS_PER_ADDRESS,
    BLOCK_SLOTS = 1024,
    FLAGS = RTR_BUS_WRITE | RTR_BUS_FETCH,
    FLAGS_SHIFT = 16,
    WITHOUT_DATA = (1 << RTR_BUS_DATA_SHIFT) - 1,
    /* No cycle has this bit. The encoder sets it in steps that change the shadow, and in the slot past the last. */
    MARK = 1 << (RTR_BUS_DATA_SHIFT - 1),
};

/* The byte that opens a surprise. Its two low bits are the cycle's flags. */
enum {
    TOKEN_ADDRESS = 4,
    TOKEN_DATA = 8,
    TOKEN_GAP_SHIFT = 4,
    LONG_GAP = 15,
    LONGEST_SURPRISE = 2 + 2 * RTR_VARINT_MAX,
};

/* A slot is a place in an instruction: the address that it was fetched from, and the cycles gone by since. A step is
 * a cycle whose data is replaced by its difference from the shadow. */
struct rtr_bus_model {
    rtr_bus_cycle steps[SLOT_COUNT + 1];
    uint32_t shadow[RTR_BUS_ADDRESSES];        /* each byte where a cycle has its data */
    bool block_used[SLOT_COUNT / BLOCK_SLOTS]; /* so that the encoder clears only those */
};

/* The caller wraps it. */
static inline size_t next_slot(size_t slot, size_t address, uint32_t flags)
{
    size_t first = address * SLOTS_PER_ADDRESS;
    size_t following = slot + 1;
    return flags & RTR_BUS_FETCH ? first : following;
}

static inline rtr_bus_cycle with_mark(rtr_bus_cycle step)
{
    return step | (step > WITHOUT_DATA ? MARK : 0);
}

/* Code that has not run before mostly reads on from where it is. */
static inline uint16_t base_address(rtr_bus_cycle expected, rtr_bus_cycle previous)
{
    return expected ? rtr_bus_address(expected) : (uint16_t)(rtr_bus_address(previous) + 1);
}

/* A read that surprised has taught the shadow its byte, so the next one should not. */
static inline rtr_bus_cycle lesson_of(rtr_bus_cycle step)
{
    return step & RTR_BUS_WRITE ? step : step & WITHOUT_DATA;
}

static __attribute__((noinline)) void put_surprise(rtr_bus_encoder *encoder, size_t slot, const rtr_bus_cycle *cycle,
                                                   rtr_bus_cycle step)
{
    uint8_t *token = rtr_buffer_room(&encoder->surprises, LONGEST_SURPRISE);
    if (!token)
        return;
    rtr_bus_cycle *expected = &encoder->model->steps[slot];
    size_t index = encoder->count + (size_t)(cycle - encoder->batch);
    size_t gap = index - encoder->after_surprise;
    rtr_bus_cycle previous = cycle > encoder->batch ? cycle[-1] : encoder->previous;
    int16_t distance = (int16_t)(rtr_bus_address(step) - base_address(*expected, previous));
    uint8_t *out = token + 1;
    *token = (uint8_t)((step & FLAGS) >> FLAGS_SHIFT | (distance ? TOKEN_ADDRESS : 0) |
                       (rtr_bus_data(step) ? TOKEN_DATA : 0) | RTR_MIN(gap, LONG_GAP) << TOKEN_GAP_SHIFT);
    if (gap >= LONG_GAP)
        out = rtr_varint_write(out, gap - LONG_GAP);
    if (distance)
        out = rtr_varint_write(out, rtr_zigzag(distance));
    if (rtr_bus_data(step))
        *out++ = rtr_bus_data(step);
    encoder->surprises.size += (size_t)(out - token);
    encoder->after_surprise = index + 1;
    encoder->model->block_used[slot / BLOCK_SLOTS] = true;
    *expected = with_mark(lesson_of(step));
}

/* All that is not a predicted cycle which leaves the shadow as it is. Gives the slot, wrapped. */
static inline size_t encode_slowly(rtr_bus_encoder *encoder, rtr_bus_model *model, size_t slot,
                                   const rtr_bus_cycle *cycle, rtr_bus_cycle step)
{
    slot %= SLOT_COUNT;
    model->shadow[rtr_bus_address(step)] = *cycle & ~WITHOUT_DATA;
    if (with_mark(step) != model->steps[slot])
        put_surprise(encoder, slot, cycle, step);
    return slot;
}

void rtr_bus_encode(rtr_bus_encoder *encoder, const rtr_bus_cycle *cycles, size_t count)
{
    assert(count <= RTR_BUS_CHUNK_CYCLES - encoder->count);
    if (!encoder->model)
        encoder->model = calloc(1, sizeof *encoder->model);
    rtr_bus_model *model = encoder->model;
    if (!model) {
        encoder->surprises.failed = true;
        encoder->count += count;
        return;
    }
    model->steps[SLOT_COUNT] = MARK;
    encoder->batch = cycles;
    size_t slot = encoder->slot;
    /* This loop is most of the cost of tracing, so the marks leave it a single test. */
#pragma GCC unroll 2
    for (const rtr_bus_cycle *cycle = cycles; cycle < cycles + count; cycle++) {
        rtr_bus_cycle step = *cycle;
        size_t address = rtr_bus_address(step);
        step -= model->shadow[address];
        if (__builtin_expect(step != model->steps[slot], 0))
            slot = encode_slowly(encoder, model, slot, cycle, step);
        slot = next_slot(slot, address, step);
    }
    encoder->slot = slot;
    encoder->count += count;
    if (count)
        encoder->previous = cycles[count - 1];
}

void rtr_bus_encode_note(rtr_bus_encoder *encoder, const void *bytes, size_t size)
{
    assert(size <= RTR_BUS_NOTE_SIZE);
    rtr_buffer_put_varint(&encoder->notes, encoder->count);
    rtr_buffer_put_byte(&encoder->notes, (uint8_t)size);
    rtr_buffer_put(&encoder->notes, bytes, size);
    encoder->note_count++;
}

static void forget(rtr_bus_model *model)
{
    for (size_t block = 0; block < RTR_COUNT(model->block_used); block++)
        if (model->block_used[block])
            memset(&model->steps[block * BLOCK_SLOTS], 0, BLOCK_SLOTS * sizeof model->steps[0]);
    memset(model->block_used, 0, sizeof model->block_used);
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
        forget(encoder->model);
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
    rtr_bus_model *model;
    rtr_bus_cycle *next;
    rtr_bus_cycle previous;
    size_t slot;
} decoder;

static inline void take_step(decoder *state, rtr_bus_cycle step)
{
    uint32_t *shadow = &state->model->shadow[rtr_bus_address(step)];
    rtr_bus_cycle cycle = step + *shadow;
    *shadow = cycle & ~WITHOUT_DATA;
    *state->next++ = state->previous = cycle;
    state->slot = next_slot(state->slot, rtr_bus_address(cycle), cycle) % SLOT_COUNT;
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
            take_step(&state, state.model->steps[state.slot]);
        rtr_bus_cycle *expected = &state.model->steps[state.slot];
        uint16_t address = (uint16_t)(base_address(*expected, state.previous) + distance);
        rtr_bus_cycle step = rtr_bus_cycle_of(address, data, token << FLAGS_SHIFT & FLAGS);
        *expected = lesson_of(step);
        take_step(&state, step);
    }
    for (; left; left--)
        take_step(&state, state.model->steps[state.slot]);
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
    bool whole = decode_cycles(&reader, (decoder){.model = model, .next = span->cycles.items}, count);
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
