/* Two buses, cycle against cycle. */
#include "trace/compare/diff_walk.h"
#include "trace/read/bus_history.h"

typedef struct bus_pair {
    rtr_comparison *comparison;
    rtr_bus_history histories[2];
    uint64_t starts[2];
    uint64_t count;
    bool uneven; /* one has cycles left over */
} bus_pair;

/* For each field that differs, how far from the starts it first or last does. */
typedef struct findings {
    rtr_bus_cycle sought; /* the bits of the fields that are yet to be found */
    uint64_t places[RTR_BUS_FIELD_COUNT];
    rtr_bus_cycle cycles[RTR_BUS_FIELD_COUNT][2];
} findings;

static const rtr_bus_cycle field_bits[RTR_BUS_FIELD_COUNT] = {UINT16_MAX, 0xffU << RTR_BUS_DATA_SHIFT, RTR_BUS_WRITE,
                                                              RTR_BUS_FETCH};

static void note_cycles(const bus_pair *pair, uint64_t place, rtr_bus_cycle a, rtr_bus_cycle b, findings *found)
{
    rtr_bus_cycle differing = (a ^ b) & found->sought;
    if (rtr_bus_address(a) == rtr_bus_address(b) &&
        rtr_diff_selection_meets(&pair->comparison->desc->ignored, rtr_bus_address(a), 1))
        differing &= ~field_bits[RTR_BUS_FIELD_DATA];
    for (size_t field = 0; field < RTR_BUS_FIELD_COUNT; field++) {
        if (!(differing & field_bits[field]))
            continue;
        found->sought &= ~field_bits[field];
        found->places[field] = place;
        found->cycles[field][0] = a;
        found->cycles[field][1] = b;
    }
}

/* Cuts the length to what one chunk of each side holds from the place on, and says whether those two are alike. */
static bool chunks_match(const bus_pair *pair, uint64_t place, int direction, uint64_t *length)
{
    uint64_t hashes[2];
    uint64_t offsets[2];
    for (int side = 0; side < 2; side++) {
        const rtr_bus_history *history = &pair->histories[side];
        uint64_t tick = pair->starts[side] + place;
        const rtr_chunk *chunk = rtr_trace_chunk_at(history->trace, history->stream, 0, tick);
        if (!chunk || tick > chunk->last)
            return false; /* and decoding it names the gap */
        hashes[side] = chunk->hash;
        offsets[side] = tick - chunk->first;
        *length = RTR_MIN(*length, (direction > 0 ? chunk->last - tick : offsets[side]) + 1);
    }
    return hashes[0] == hashes[1] && offsets[0] == offsets[1];
}

static bool scan(bus_pair *pair, int direction, findings *found)
{
    for (uint64_t done = 0, length; found->sought && done < pair->count; done += length) {
        uint64_t place = direction > 0 ? done : pair->count - 1 - done;
        length = pair->count - done;
        if (chunks_match(pair, place, direction, &length))
            continue;
        const rtr_bus_cycle *cycles[2];
        for (int side = 0; side < 2; side++) {
            uint64_t tick = pair->starts[side] + place;
            const rtr_bus_span *span = rtr_bus_span_at(&pair->histories[side], tick, pair->comparison->error);
            if (!span)
                return false;
            cycles[side] = &span->cycles.items[tick - span->first];
        }
        for (int64_t i = 0; i != direction * (int64_t)length; i += direction)
            if ((cycles[0][i] ^ cycles[1][i]) & found->sought)
                note_cycles(pair, place + (uint64_t)i, cycles[0][i], cycles[1][i], found);
    }
    return true;
}

/* Cycles are paired from the start of the first frame in which both buses run, for as long as both have them. */
static void align(bus_pair *pair)
{
    const rtr_diff *diff = pair->comparison->diff;
    int64_t from = (int64_t)diff->from;
    for (int side = 0; side < 2; side++) {
        const rtr_clock *clock = &pair->histories[side].clock;
        uint64_t frame = rtr_clock_frame_of(clock, clock->first_tick) - rtr_comparison_shift(pair->comparison, side);
        from = RTR_MAX(from, (int64_t)frame);
    }
    pair->count = (uint64_t)from <= diff->to ? UINT64_MAX : 0;
    for (int side = 0; (uint64_t)from <= diff->to && side < 2; side++) {
        const rtr_clock *clock = &pair->histories[side].clock;
        uint64_t shift = rtr_comparison_shift(pair->comparison, side);
        uint64_t start = pair->starts[side] = rtr_clock_frame_start(clock, (uint64_t)from + shift);
        uint64_t count = RTR_MAX(rtr_clock_frame_end(clock, diff->to + shift), start) - start;
        pair->uneven = side && count != pair->count;
        pair->count = RTR_MIN(pair->count, count);
    }
}

static bool add_field(const bus_pair *pair, size_t field, const findings *first, const findings *last)
{
    rtr_diff *diff = pair->comparison->diff;
    const rtr_clock *clock = &pair->histories[0].clock;
    uint64_t place = first->places[field];
    rtr_divergence where = {
        .column = pair->histories[0].stream + (rtr_column)field,
        .first_frame = rtr_clock_frame_of(clock, pair->starts[0] + place),
        .last_frame = rtr_clock_frame_of(clock, pair->starts[0] + last->places[field]),
        .a = rtr_bus_value(first->cycles[field][0], (rtr_bus_field)field),
        .b = rtr_bus_value(first->cycles[field][1], (rtr_bus_field)field),
    };
    if (!diff->bus.differs || pair->starts[0] + place < diff->bus.ticks[0])
        diff->bus = (rtr_bus_divergence){true,
                                         where.first_frame,
                                         {pair->starts[0] + place, pair->starts[1] + place},
                                         {first->cycles[field][0], first->cycles[field][1]}};
    return RTR_ARRAY_PUSH(diff->columns, (rtr_column_divergence){where, .parted = true}) ||
           rtr_fail_memory(pair->comparison->error);
}

/* Buses that have parted seldom meet again, so a search from the end is the short way to their last difference. */
static bool compare_buses(bus_pair *pair)
{
    const rtr_comparison *comparison = pair->comparison;
    rtr_bus_cycle selected = 0;
    for (size_t field = 0; field < RTR_BUS_FIELD_COUNT; field++) {
        rtr_column column = pair->histories[0].stream + (rtr_column)field;
        if (rtr_diff_selects(comparison->desc, rtr_trace_column_name(comparison->traces[0], column))) {
            selected |= field_bits[field];
        }
    }
    align(pair);
    comparison->diff->compared_columns += selected && pair->count;
    findings first = {.sought = selected};
    bool ok = scan(pair, 1, &first);
    rtr_bus_cycle differing = selected & ~first.sought;
    findings last = {.sought = differing};
    ok = ok && scan(pair, -1, &last);
    for (size_t field = 0; ok && field < RTR_BUS_FIELD_COUNT; field++) {
        const char *name = rtr_trace_column_name(comparison->traces[0], pair->histories[0].stream + (rtr_column)field);
        if (differing & field_bits[field])
            ok = add_field(pair, field, &first, &last);
        else if (pair->uneven && selected & field_bits[field] && !differing)
            ok = rtr_diff_add_column_gap(pair->comparison, name, RTR_GAP_UNPAIRED);
    }
    return ok;
}

bool rtr_diff_bus(rtr_comparison *comparison)
{
    if (!rtr_trace_has_bus(comparison->traces[0]) || !rtr_trace_has_bus(comparison->traces[1]))
        return true;
    bus_pair pair = {.comparison = comparison};
    bool ok = rtr_bus_history_open(comparison->traces[0], &pair.histories[0], comparison->error) &&
              rtr_bus_history_open(comparison->traces[1], &pair.histories[1], comparison->error) &&
              compare_buses(&pair);
    rtr_bus_history_close(&pair.histories[0]);
    rtr_bus_history_close(&pair.histories[1]);
    return ok;
}
