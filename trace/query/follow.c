/* A value behind pointers, worked out a pointer at a time over all the frames. */
#include "trace/query/bus.h"
#include "trace/query/value.h"
#include "trace/read/absence.h"

#include <stdlib.h>

typedef struct follower {
    rtr_trace *trace;
    const rtr_value *value;
    uint64_t to;
    rtr_error *error;
} follower;

/* The frames for which one address is read. */
typedef struct stay {
    uint32_t address;
    uint64_t from;
    uint64_t to;
} stay;

static bool add(const follower *work, rtr_readings *readings, rtr_reading reading)
{
    return RTR_ARRAY_PUSH(*readings, reading) || rtr_fail_memory(work->error);
}

/* Keeps only the first of neighbours that say the same. */
static void join_equal(rtr_readings *readings)
{
    size_t count = 0;
    for (size_t i = 0; i < readings->count; i++) {
        rtr_reading next = readings->items[i];
        const rtr_reading *last = count ? &readings->items[count - 1] : NULL;
        if (!last || last->kind != next.kind || last->raw != next.raw)
            readings->items[count++] = next;
    }
    readings->count = count;
}

static int compare_stays(const void *a, const void *b)
{
    const stay *one = a;
    const stay *other = b;
    if (one->address != other->address)
        return RTR_COMPARE(one->address, other->address);
    return RTR_COMPARE(one->from, other->from);
}

static int compare_frames(const void *a, const void *b)
{
    return RTR_COMPARE(((const rtr_reading *)a)->frame, ((const rtr_reading *)b)->frame);
}

static bool is_known(const follower *work, uint32_t address, unsigned bytes)
{
    for (uint64_t i = 0; i < bytes; i++)
        if (rtr_trace_locate(work->trace, work->value->space, address + i).kind == RTR_PLACE_UNKNOWN)
            return false;
    return true;
}

/* All the stays at one address share one loading of its history. */
static bool read_stays(const follower *work, const stay *stays, size_t count, rtr_value_size size, rtr_series *series,
                       rtr_readings *out)
{
    uint32_t address = stays->address;
    bool known = is_known(work, address, size.bytes);
    bool is_peek = work->value->space == RTR_SPACE_ACHIEVEMENTS;
    if (known && !(is_peek ? rtr_series_load_peek : rtr_series_load_memory)(
                     work->trace, address, size.bytes, stays->from, stays[count - 1].to, series, work->error))
        return false;
    for (const stay *each = stays; each < stays + count; each++) {
        if (!known) {
            if (!add(work, out, (rtr_reading){each->from, RTR_READING_UNKNOWN, address, 0}))
                return false;
            continue;
        }
        for (size_t i = rtr_series_find(series, each->from); i < series->count && series->times[i] <= each->to; i++) {
            uint64_t raw = rtr_scalar_significant(size, (uint64_t)series->values[i]);
            if (!add(work, out, (rtr_reading){RTR_MAX(each->from, series->times[i]), RTR_READING_VALUE, address, raw}))
                return false;
        }
    }
    return true;
}

/* Gives the reading an address in place of its pointer, or says why there is none. */
static rtr_reading lead(const follower *work, const rtr_bus *bus, rtr_reading pointer, uint32_t offset)
{
    if (pointer.kind != RTR_READING_VALUE)
        return pointer;
    rtr_reading led = {pointer.frame, RTR_READING_VALUE, (uint32_t)pointer.raw + offset, 0};
    if (!bus)
        return led;
    if (!pointer.raw)
        return (rtr_reading){pointer.frame, RTR_READING_NULL, pointer.address, 0};
    const rtr_bus_window *window = rtr_bus_window_at(bus, led.address);
    if (window)
        led.address += window->address - window->first;
    bool has_memory = window && rtr_trace_require_memory(work->trace, led.address, 1, &(rtr_error){0});
    if (!has_memory)
        led.kind = RTR_READING_UNKNOWN;
    return led;
}

static bool read_places(const follower *work, stay *stays, size_t count, rtr_value_size size, rtr_readings *out)
{
    qsort(stays, count, sizeof *stays, compare_stays);
    rtr_series series = {0};
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && stays[end].address == stays[first].address)
            end++;
        ok = read_stays(work, stays + first, end - first, size, &series, out);
    }
    rtr_series_free(&series);
    return ok;
}

/* The term at its offset from each base. `bus` is NULL when the bases are addresses already. */
static bool read_term(const follower *work, const rtr_readings *bases, const rtr_bus *bus, rtr_term term,
                      rtr_readings *out)
{
    if (!term.size.bytes)
        return add(work, out, (rtr_reading){bases->items->frame, RTR_READING_VALUE, 0, term.number});
    stay *stays = calloc(bases->count, sizeof *stays);
    size_t count = 0;
    bool ok = stays || rtr_fail_memory(work->error);
    for (size_t i = 0; ok && i < bases->count; i++) {
        rtr_reading led = lead(work, bus, bases->items[i], term.number);
        uint64_t last = i + 1 < bases->count ? bases->items[i + 1].frame - 1 : work->to;
        if (led.kind == RTR_READING_UNKNOWN && rtr_trace_assumes_zero(work->trace))
            ok = add(work, out, (rtr_reading){led.frame, RTR_READING_VALUE, led.address, 0});
        else if (led.kind == RTR_READING_VALUE)
            stays[count++] = (stay){led.address, led.frame, last};
        else
            ok = add(work, out, led);
    }
    ok = ok && read_places(work, stays, count, term.size, out);
    free(stays);
    if (ok && out->count)
        qsort(out->items, out->count, sizeof *out->items, compare_frames);
    join_equal(out);
    return ok;
}

static uint32_t number_of(rtr_term term, uint64_t raw)
{
    return (uint32_t)(term.size.bytes ? rtr_scalar_bits(rtr_scalar_of(term.size, raw)) : raw);
}

static uint32_t operate(char operation, uint32_t left, uint32_t right)
{
    switch (operation) {
    case '&':
        return left & right;
    case '^':
        return left ^ right;
    case '*':
        return left * right;
    case '/':
        return right ? left / right : 0;
    case '%':
        return right ? left % right : 0;
    case '-':
        return left - right;
    default:
        return left + right;
    }
}

static uint64_t frame_after(const rtr_readings *readings, size_t index)
{
    return index + 1 < readings->count ? readings->items[index + 1].frame : UINT64_MAX;
}

static bool combine(const follower *work, const rtr_pointer *pointer, const rtr_readings sides[2], rtr_readings *out)
{
    size_t left = 0;
    size_t right = 0;
    for (uint64_t frame = sides->items->frame; frame != UINT64_MAX;) {
        rtr_reading reading = sides[0].items[left];
        rtr_reading other = sides[1].items[right];
        if (other.kind != RTR_READING_VALUE)
            reading = other;
        else if (reading.kind == RTR_READING_VALUE)
            reading.raw = operate(pointer->operation, number_of(pointer->left, reading.raw),
                                  number_of(pointer->right, other.raw));
        reading.frame = frame;
        if (!add(work, out, reading))
            return false;
        frame = RTR_MIN(frame_after(&sides[0], left), frame_after(&sides[1], right));
        left += frame == frame_after(&sides[0], left);
        right += frame == frame_after(&sides[1], right);
    }
    join_equal(out);
    return true;
}

/* Replaces the bases with the values of the pointer that is at an offset from them. */
static bool read_pointer(const follower *work, const rtr_pointer *pointer, const rtr_bus *bus, rtr_readings *bases)
{
    rtr_readings sides[2] = {0};
    bool ok =
        read_term(work, bases, bus, pointer->left, &sides[0]) && read_term(work, bases, bus, pointer->right, &sides[1]);
    bases->count = 0;
    ok = ok && combine(work, pointer, sides, bases);
    free(sides[0].items);
    free(sides[1].items);
    return ok;
}

bool rtr_value_follow(rtr_trace *trace, const rtr_value *value, uint64_t from, uint64_t to, rtr_readings *readings,
                      rtr_error *error)
{
    follower work = {trace, value, to, error};
    rtr_readings bases = {0};
    rtr_bus windows;
    const rtr_bus *bus = NULL;
    *readings = (rtr_readings){0};
    bool ok = add(&work, &bases, (rtr_reading){.frame = from});
    for (size_t i = 0; ok && i < value->pointer_count; i++) {
        ok = read_pointer(&work, &value->pointers[i], bus, &bases);
        if (value->space == RTR_SPACE_ACHIEVEMENTS)
            continue;
        rtr_bus_of(trace, value->pointers[i].left.size.bytes, &windows);
        bus = &windows;
    }
    ok = ok && read_term(&work, &bases, bus, (rtr_term){value->address, value->size}, readings);
    free(bases.items);
    return ok;
}

bool rtr_reading_require(const rtr_trace *trace, const rtr_value *value, rtr_reading reading, rtr_error *error)
{
    if (reading.kind == RTR_READING_VALUE)
        return true;
    unsigned long long frame = reading.frame;
    if (reading.kind == RTR_READING_NULL)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: %s has no value at frame %llu: the pointer at 0x%04x is null",
                        rtr_trace_name(trace), value->name, frame, reading.address);
    return rtr_fail(error, RTR_ERROR_UNRECORDED, "%s: at frame %llu, %s leads to 0x%04x, which was never recorded%s",
                    rtr_trace_name(trace), frame, value->name, reading.address,
                    rtr_trace_absence(trace, reading.address).text);
}
