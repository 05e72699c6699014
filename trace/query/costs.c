#include "trace/query/costs.h"

#include "trace/query/names.h"
#include "trace/read/playhead.h"
#include "trace/read/source.h"

#include <stdlib.h>

enum {
    SMALL_MEMORY = 256 << 10,
    SMALL_CELL = 32,
    SAMPLES = 8,
    SAMPLE_FRAMES = 256,
    /* A range grows from its costliest cell, over those that cost at least this part of it, and across short gaps. */
    NEIGHBOUR_PART = 8,
    LONGEST_GAP = 2,
    LEAST_PART = 100,
};

/* A memory column in equal cells. */
typedef struct survey {
    rtr_trace *trace;
    rtr_column column;
    const rtr_column_info *info;
    uint32_t cell_size;
    size_t cell_count;
    uint64_t *cells; /* first their changes, then their bytes; 0 once a range has taken them */
} survey;

typedef struct seed {
    uint64_t bytes;
    size_t cell;
} seed;

static bool count_changes(const survey *memory, uint64_t from, uint64_t to, rtr_error *error)
{
    rtr_playhead *playhead;
    if (!rtr_playhead_open(memory->trace, memory->column, from, &playhead, error))
        return false;
    uint64_t frame;
    bool ok;
    while ((ok = rtr_playhead_next_frame(playhead, &frame, error)) && frame <= to) {
        const uint32_t *offsets;
        size_t count;
        ok = rtr_playhead_advance(playhead, frame, &offsets, &count, error);
        if (!ok)
            break;
        for (size_t i = 0; i < count; i++)
            memory->cells[offsets[i] / memory->cell_size]++;
    }
    rtr_playhead_close(playhead);
    return ok;
}

static bool sample_changes(const survey *memory, rtr_error *error)
{
    uint64_t from = rtr_trace_first_frame(memory->trace);
    uint64_t last = rtr_trace_last_frame(memory->trace);
    uint64_t step = RTR_MAX((last - from) / SAMPLES + 1, (uint64_t)SAMPLE_FRAMES);
    for (; from < last; from += step)
        if (!count_changes(memory, from, RTR_MIN(from + SAMPLE_FRAMES, last), error))
            return false;
    return true;
}

static uint64_t group_bytes(const rtr_trace *trace, rtr_column column, uint32_t group)
{
    size_t count;
    const rtr_chunk *chunks = rtr_trace_chunks(trace, column, group, &count);
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += chunks[i].stored_size;
    return bytes;
}

/* Turns the cells' changes into their parts of the bytes. With no change at all they are equal. */
static void share_out(uint64_t *cells, size_t count, uint64_t bytes)
{
    uint64_t changes = 0;
    for (size_t i = 0; i < count; i++)
        changes += cells[i];
    uint64_t whole = changes ? changes : count;
    uint64_t passed = 0;
    uint64_t given = 0;
    for (size_t i = 0; i < count; i++) {
        passed += changes ? cells[i] : 1;
        cells[i] = bytes * passed / whole - given;
        given += cells[i];
    }
}

static bool price_cells(const survey *memory, uint64_t *total, rtr_error *error)
{
    uint32_t groups = rtr_column_group_count(memory->info);
    uint64_t *in_sheets = calloc((size_t)groups + 1, sizeof *in_sheets);
    if (!in_sheets)
        return rtr_fail_memory(error);
    bool ok = rtr_trace_add_sheet_costs(memory->trace, memory->column, in_sheets, error);
    size_t per_group = memory->info->group_size / memory->cell_size;
    for (uint32_t group = 0; ok && group < groups; group++) {
        uint64_t bytes = group_bytes(memory->trace, memory->column, group) + in_sheets[group];
        size_t first = group * per_group;
        share_out(memory->cells + first, RTR_MIN(per_group, memory->cell_count - first), bytes);
        *total += bytes;
    }
    free(in_sheets);
    return ok;
}

/* The furthest cell that belongs with the seed, in one direction. A cell that is taken or free of cost ends a range. */
static size_t reach(const survey *memory, seed from, int direction)
{
    size_t edge = from.cell;
    size_t gap = 0;
    for (size_t cell = edge + (size_t)direction; cell < memory->cell_count; cell += (size_t)direction) {
        gap = memory->cells[cell] * NEIGHBOUR_PART >= from.bytes ? 0 : gap + 1;
        if (!memory->cells[cell] || gap > LONGEST_GAP)
            break;
        if (!gap)
            edge = cell;
    }
    return edge;
}

static void rank(rtr_costs *costs, const rtr_cost *cost)
{
    size_t place = costs->count;
    for (; place && costs->ranges[place - 1].bytes < cost->bytes; place--)
        if (place < RTR_MAX_COSTS)
            costs->ranges[place] = costs->ranges[place - 1];
    if (place < RTR_MAX_COSTS)
        costs->ranges[place] = *cost;
    costs->count = RTR_MIN(costs->count + 1, (size_t)RTR_MAX_COSTS);
}

static void take_range(const survey *memory, seed from, rtr_costs *costs)
{
    size_t first = reach(memory, from, -1);
    size_t end = reach(memory, from, 1) + 1;
    rtr_cost cost = {0};
    for (size_t cell = first; cell < end; cell++) {
        cost.bytes += memory->cells[cell];
        memory->cells[cell] = 0;
    }
    uint32_t last_offset = RTR_MIN((uint32_t)end * memory->cell_size, memory->info->size) - 1;
    cost.range.address = rtr_column_address(memory->info, (uint32_t)first * memory->cell_size);
    cost.range.size = rtr_column_address(memory->info, last_offset) - cost.range.address + 1;
    snprintf(cost.name, sizeof cost.name, "%.*s", (int)sizeof cost.name - 1, memory->info->name);
    rank(costs, &cost);
}

static int compare_seeds(const void *a, const void *b)
{
    const seed *left = a;
    const seed *right = b;
    return left->bytes != right->bytes ? RTR_COMPARE(right->bytes, left->bytes) : RTR_COMPARE(left->cell, right->cell);
}

static bool take_ranges(const survey *memory, rtr_costs *costs)
{
    seed *seeds = calloc(memory->cell_count + 1, sizeof *seeds);
    if (!seeds)
        return false;
    for (size_t i = 0; i < memory->cell_count; i++)
        seeds[i] = (seed){memory->cells[i], i};
    qsort(seeds, memory->cell_count, sizeof *seeds, compare_seeds);
    for (size_t i = 0; i < memory->cell_count; i++)
        if (memory->cells[seeds[i].cell])
            take_range(memory, seeds[i], costs);
    free(seeds);
    return true;
}

static bool survey_memory(rtr_trace *trace, rtr_column column, rtr_costs *costs, uint64_t *bytes, rtr_error *error)
{
    const rtr_column_info *info = &rtr_trace_header(trace)->columns.items[column];
    bool is_small = info->size <= SMALL_MEMORY;
    survey memory = {trace, column, info, .cell_size = is_small ? SMALL_CELL : info->group_size};
    memory.cell_count = (info->size + memory.cell_size - 1) / memory.cell_size;
    memory.cells = calloc(memory.cell_count + 1, sizeof *memory.cells);
    if (!memory.cells)
        return rtr_fail_memory(error);
    bool ok = !is_small || sample_changes(&memory, error);
    ok = ok && price_cells(&memory, bytes, error);
    ok = ok && (take_ranges(&memory, costs) || rtr_fail_memory(error));
    free(memory.cells);
    return ok;
}

/* Names the variable that has the most of the range. */
static void name_range(const rtr_trace *trace, rtr_cost *cost)
{
    enum { PROBES = 32 };
    uint32_t step = RTR_MAX(cost->range.size / PROBES, 1U);
    const rtr_symbol *best = NULL;
    const rtr_symbol *previous = NULL;
    unsigned best_length = 0;
    unsigned length = 0;
    bool has_others = false;
    for (uint32_t offset = step / 2; offset < cost->range.size; offset += step) {
        const rtr_symbol *symbol = rtr_trace_symbol_at(trace, cost->range.address + offset);
        has_others |= symbol && best && symbol != best;
        length = symbol == previous ? length + 1 : 1;
        previous = symbol;
        if (symbol && length > best_length) {
            best = symbol;
            best_length = length;
        }
    }
    if (best)
        snprintf(cost->name, sizeof cost->name, "%s%s", best->shown, has_others ? " and others" : "");
}

bool rtr_trace_costs(rtr_trace *trace, rtr_costs *costs, rtr_error *error)
{
    *costs = (rtr_costs){0};
    uint64_t memory_bytes = 0;
    for (rtr_column column = 0; column < rtr_trace_column_count(trace); column++) {
        if (rtr_trace_column_kind(trace, column) != RTR_COLUMN_MEMORY)
            costs->total += rtr_trace_column_bytes(trace, column);
        else if (!survey_memory(trace, column, costs, &memory_bytes, error))
            return false;
    }
    costs->total += memory_bytes;
    while (costs->count && costs->ranges[costs->count - 1].bytes * LEAST_PART < memory_bytes)
        costs->count--;
    for (size_t i = 0; i < costs->count; i++)
        name_range(trace, &costs->ranges[i]);
    return true;
}
