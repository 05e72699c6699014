/* What each group costs of the sheets and pools that it shares with others. */
#include "trace/codec/recipe.h"
#include "trace/read/source.h"

#include <stdlib.h>

typedef struct pricing {
    rtr_trace *trace;
    const rtr_chunk *pools;
    uint64_t *taken; /* for each of those, the bytes that all sheets take from it */
    rtr_buffer contents;
    rtr_rows rows;
    size_t size; /* of the rows' lines */
    rtr_recipe recipe;
} pricing;

static bool load_sheet(pricing *work, const rtr_chunk *sheet, rtr_error *error)
{
    if (!rtr_trace_load_chunk(work->trace, sheet, &work->contents, error))
        return false;
    rtr_reader reader = rtr_reader_of(work->contents.data, work->contents.size);
    if (rtr_sheet_decode(&reader, &work->rows, &work->size, error) &&
        rtr_recipe_decode(reader, work->size, &work->recipe, error))
        return true;
    return rtr_trace_fail_in_chunk(work->trace, sheet, error);
}

/* Without `cost` it notes what the sheet takes from each pool. With it, it adds up the sheet's shares of them. */
static bool visit_pieces(pricing *work, const rtr_chunk *sheet, double *cost, rtr_error *error)
{
    if (!load_sheet(work, sheet, error))
        return false;
    for (const rtr_piece *piece = work->recipe.pieces.items; piece != RTR_ARRAY_END(work->recipe.pieces); piece++) {
        const rtr_chunk *pool = NULL;
        uint64_t hash = work->recipe.pools.items[piece->pool];
        if (!rtr_trace_find_shared(work->trace, sheet->column, RTR_GROUP_POOLS, hash, &pool, error))
            return false;
        uint64_t *taken = &work->taken[pool - work->pools];
        if (cost)
            *cost += (double)pool->stored_size * piece->size / (double)*taken;
        else
            *taken += piece->size;
    }
    return true;
}

static bool share_out(pricing *work, const rtr_chunk *sheet, uint64_t *costs, rtr_error *error)
{
    double cost = sheet->stored_size;
    if (!visit_pieces(work, sheet, &cost, error))
        return false;
    uint32_t groups = rtr_column_group_count(&work->trace->header.columns.items[sheet->column]);
    uint64_t given = 0;
    for (const rtr_row *row = work->rows.items; row != RTR_ARRAY_END(work->rows); row++) {
        uint64_t due = (uint64_t)(cost * (row->position + rtr_row_bytes(row)) / (double)work->size);
        if (row->group < groups)
            costs[row->group] += due - given;
        given = due;
    }
    return true;
}

bool rtr_trace_add_sheet_costs(rtr_trace *trace, rtr_column memory, uint64_t *costs, rtr_error *error)
{
    size_t count;
    size_t pool_count;
    const rtr_chunk *sheets = rtr_trace_chunks(trace, memory, RTR_GROUP_SHEETS, &count);
    pricing work = {.trace = trace, .pools = rtr_trace_chunks(trace, memory, RTR_GROUP_POOLS, &pool_count)};
    work.taken = calloc(pool_count + 1, sizeof *work.taken);
    bool ok = work.taken || rtr_fail_memory(error);
    for (size_t i = 0; ok && i < count; i++)
        ok = visit_pieces(&work, &sheets[i], NULL, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = share_out(&work, &sheets[i], costs, error);
    free(work.taken);
    rtr_buffer_free(&work.contents);
    free(work.rows.items);
    rtr_recipe_free(&work.recipe);
    return ok;
}
