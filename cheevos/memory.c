#include "cheevos/memory.h"

#include "trace/read/inspect.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 4, LEAST_STRIP_ROOM = 1 << 10, MOST_STRIPS = 1 << 19, MOST_STRIP_BYTES = 64 << 20 };

typedef enum strip_kind { STRIP_FREE, STRIP_RECORDED, STRIP_UNRECORDED } strip_kind;

/* One byte through the window. */
struct rtr_strip {
    uint32_t address;
    uint32_t first; /* among the values */
    bool is_still;  /* it then has one value */
    uint8_t kind;
};

static void forget_strips(rtr_memory *memory)
{
    if (memory->strip_count)
        memset(memory->strips, 0, memory->strip_room * sizeof *memory->strips);
    memory->strip_count = memory->values.size = 0;
}

void rtr_memory_start_trace(rtr_memory *memory, rtr_trace *trace)
{
    const char *name = rtr_trace_header(trace)->map.console;
    const rtr_console_map *console = *name ? rtr_console_map_find(name) : NULL;
    memory->trace = trace;
    memory->end = console ? rtr_console_memory_end(console) : UINT64_MAX;
}

void rtr_memory_enter(rtr_memory *memory, uint64_t first_frame, uint32_t length)
{
    memory->first_frame = first_frame;
    memory->length = length;
    forget_strips(memory);
}

void rtr_memory_free(rtr_memory *memory)
{
    rtr_series_free(&memory->series);
    rtr_buffer_free(&memory->values);
    free(memory->strips);
}

/* Those of a read's bytes that come from memory. The rest are 0. */
static uint32_t count_real_bytes(const rtr_memory *memory, uint32_t address, uint32_t bytes)
{
    if ((uint64_t)address + rtr_fetched_bytes(bytes) > memory->end)
        return 0;
    return (uint32_t)RTR_MIN(bytes, (uint64_t)UINT32_MAX + 1 - address);
}

static void note_unrecorded(rtr_unrecorded *unrecorded, uint32_t address, uint32_t byte)
{
    if (!unrecorded->bits)
        unrecorded->address = address + byte;
    unrecorded->bits |= (uint32_t)UINT8_MAX << 8 * byte;
}

rtr_unrecorded rtr_memory_unrecorded(const rtr_memory *memory, uint32_t address, uint32_t bytes)
{
    rtr_unrecorded unrecorded = {0};
    for (uint64_t byte = 0, count = count_real_bytes(memory, address, bytes); byte < count;) {
        rtr_place place = rtr_trace_locate(memory->trace, RTR_SPACE_ACHIEVEMENTS, address + byte);
        if (place.kind == RTR_PLACE_UNKNOWN)
            note_unrecorded(&unrecorded, address, (uint32_t)byte);
        byte += place.kind == RTR_PLACE_UNKNOWN ? 1 : place.size;
    }
    return unrecorded;
}

static inline rtr_strip *find_strip(const rtr_memory *memory, uint32_t address)
{
    for (size_t index = (size_t)(address * UINT64_C(0x9e3779b97f4a7c15) >> 40);; index++) {
        rtr_strip *strip = &memory->strips[index & (memory->strip_room - 1)];
        if (strip->kind == STRIP_FREE || strip->address == address)
            return strip;
    }
}

/* For the strips of one more read, which then stay in place. */
static bool make_room(rtr_memory *memory)
{
    if (memory->strip_count > MOST_STRIPS || memory->values.size > MOST_STRIP_BYTES)
        forget_strips(memory);
    if (2 * (memory->strip_count + MOST_BYTES) <= memory->strip_room)
        return true;
    rtr_memory old = *memory;
    size_t room = RTR_MAX(2 * old.strip_room, LEAST_STRIP_ROOM);
    rtr_strip *strips = calloc(room, sizeof *strips);
    if (!strips)
        return false;
    memory->strips = strips;
    memory->strip_room = room;
    for (size_t i = 0; i < old.strip_room; i++)
        if (old.strips[i].kind != STRIP_FREE)
            *find_strip(memory, old.strips[i].address) = old.strips[i];
    free(old.strips);
    return true;
}

static bool fill_strip(rtr_memory *memory, uint32_t address, rtr_strip *strip, rtr_error *error)
{
    const rtr_series *changes = &memory->series;
    uint64_t end = memory->first_frame + memory->length;
    if (!rtr_series_load_peek(memory->trace, address, 1, memory->first_frame, end - 1, &memory->series, error))
        return false;
    bool is_still = changes->count == 1;
    uint8_t *values = rtr_buffer_room(&memory->values, is_still ? 1 : memory->length);
    if (!values)
        return rtr_fail_memory(error);
    /* Each value lasts up to the next change. */
    for (size_t change = changes->count, stop = is_still ? 1 : memory->length; change--;) {
        size_t time = (size_t)(changes->times[change] - memory->first_frame);
        memset(values + time, (int)changes->values[change], stop - time);
        stop = time;
    }
    strip_kind kind = rtr_memory_unrecorded(memory, address, 1).bits ? STRIP_UNRECORDED : STRIP_RECORDED;
    *strip = (rtr_strip){address, (uint32_t)memory->values.size, is_still, (uint8_t)kind};
    memory->values.size += is_still ? 1 : memory->length;
    memory->strip_count++;
    return true;
}

/* The bytes of one read: those that hold still, already in place, and the strips of the rest. */
typedef struct gathered {
    uint32_t still;
    size_t count;
    uint32_t firsts[MOST_BYTES];
    unsigned shifts[MOST_BYTES];
} gathered;

static bool gather(rtr_memory *memory, uint32_t address, uint32_t bytes, gathered *read, rtr_unrecorded *unrecorded,
                   rtr_error *error)
{
    if (!make_room(memory))
        return rtr_fail_memory(error);
    for (uint32_t byte = 0; byte < bytes; byte++) {
        rtr_strip *strip = find_strip(memory, address + byte);
        if (strip->kind == STRIP_FREE && !fill_strip(memory, address + byte, strip, error))
            return false;
        if (strip->kind == STRIP_UNRECORDED)
            note_unrecorded(unrecorded, address, byte);
        if (strip->is_still) {
            read->still |= (uint32_t)memory->values.data[strip->first] << 8 * byte;
        } else {
            read->firsts[read->count] = strip->first;
            read->shifts[read->count++] = 8 * byte;
        }
    }
    return true;
}

static bool read_strips(rtr_memory *memory, uint32_t address, uint32_t bytes, uint32_t time, uint32_t end,
                        rtr_unrecorded *unrecorded, rtr_error *error)
{
    rtr_series *series = &memory->series;
    gathered read = {0};
    *unrecorded = (rtr_unrecorded){0};
    if (!gather(memory, address, bytes, &read, unrecorded, error))
        return false;
    if (!read.count)
        end = time + 1;
    if (series->capacity < end - time && !rtr_series_reserve(series, end - time))
        return rtr_fail_memory(error);
    size_t count = 0;
    for (int64_t last = -1; time < end; time++) {
        uint32_t value = read.still;
        for (size_t i = 0; i < read.count; i++)
            value |= (uint32_t)memory->values.data[read.firsts[i] + time] << read.shifts[i];
        if (value == last)
            continue;
        series->times[count] = memory->first_frame + time;
        series->values[count++] = last = value;
    }
    series->count = count;
    return true;
}

bool rtr_memory_read(rtr_memory *memory, uint32_t address, uint32_t bytes, uint32_t time, uint32_t end,
                     rtr_unrecorded *unrecorded, rtr_error *error)
{
    enum { SHORT_SHARE = 8 };
    uint32_t real_bytes = count_real_bytes(memory, address, bytes);
    bool is_short = end - time < memory->length / SHORT_SHARE && memory->length <= RTR_SPAN_FRAMES;
    if (is_short || !real_bytes)
        return read_strips(memory, address, real_bytes, time, end, unrecorded ? unrecorded : &(rtr_unrecorded){0},
                           error);
    if (unrecorded)
        *unrecorded = rtr_memory_unrecorded(memory, address, bytes);
    return rtr_series_load_peek(memory->trace, address, real_bytes, memory->first_frame + time,
                                memory->first_frame + end - 1, &memory->series, error);
}
