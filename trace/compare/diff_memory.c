/* Comparing two traces' memory, a piece at a time. A piece lies within one group on each side. */
#include "trace/compare/diff_walk.h"
#include "trace/query/names.h"

#include <stdlib.h>
#include <string.h>

typedef struct byte_parting {
    uint64_t first_frame;
    uint64_t last_frame;
    uint8_t values[2];
    bool parted;
    bool differed_unwritten;
} byte_parting;

typedef struct memory_side {
    const rtr_chunk *loaded;
    rtr_memory_chunk memory;
    uint32_t offset; /* of the piece, in its group */
    size_t next_list;
    rtr_byte_history history;
} memory_side;

typedef struct memory_diff {
    rtr_comparison *comparison;
    memory_side sides[2];
    byte_parting bytes[RTR_MAX_GROUP];
    int64_t written_from[RTR_MAX_GROUP]; /* with `written_only`, the first frame on which each counts */
    const rtr_variable_pair *run;        /* the variables being compared, which all moved equally far; or NULL */
    size_t run_count;
    rtr_divergence open_range; /* the latest, which the next byte may extend */
} memory_diff;

/* One byte's changes, in A's frames. Frames are signed, because a shift can put the start of B's chunk before 0. */
typedef struct byte_reader {
    const rtr_byte_history *history;
    uint64_t base;
    size_t passed;
    size_t count;
    uint8_t start;
} byte_reader;

static uint8_t value_of(const byte_reader *reader)
{
    return reader->passed ? reader->history->values[reader->passed - 1] : reader->start;
}

static int64_t next_change(const byte_reader *reader)
{
    return reader->passed < reader->count ? (int64_t)(reader->base + reader->history->frames[reader->passed])
                                          : INT64_MAX;
}

static int64_t last_change(const byte_reader *reader)
{
    return reader->passed ? (int64_t)(reader->base + reader->history->frames[reader->passed - 1]) : INT64_MIN;
}

static void reach(byte_reader *reader, int64_t frame)
{
    while (next_change(reader) <= frame)
        reader->passed++;
    while (last_change(reader) > frame)
        reader->passed--;
}

static bool differ_at(byte_reader *a, byte_reader *b, int64_t frame)
{
    reach(a, frame);
    reach(b, frame);
    return value_of(a) != value_of(b);
}

/* The frame of the first change that the two do not share, or of the end. */
static int64_t pass_shared_changes(byte_reader *a, byte_reader *b)
{
    if (a->start != b->start)
        return INT64_MIN;
    for (; a->passed < a->count && next_change(a) == next_change(b); a->passed++, b->passed++)
        if (a->history->values[a->passed] != b->history->values[b->passed])
            break;
    return RTR_MIN(next_change(a), next_change(b));
}

/* Only the first and last frames that differ count, so it works inwards from both ends. */
static void compare_byte(const rtr_walk *walk, int64_t counts_from, byte_reader a, byte_reader b, byte_parting *parting)
{
    int64_t first = pass_shared_changes(&a, &b);
    int64_t last = (int64_t)walk->last;
    first = RTR_MAX(first, (int64_t)walk->first);
    if (first < counts_from && first <= last && differ_at(&a, &b, first))
        parting->differed_unwritten = true;
    first = RTR_MAX(first, counts_from);
    while (first <= last && !differ_at(&a, &b, first))
        first = RTR_MIN(next_change(&a), next_change(&b));
    if (first > last)
        return;
    if (!parting->parted) {
        parting->parted = true;
        parting->first_frame = (uint64_t)first;
        parting->values[0] = value_of(&a);
        parting->values[1] = value_of(&b);
    }
    a.passed = a.count;
    b.passed = b.count;
    while (!differ_at(&a, &b, last))
        last = RTR_MAX(last_change(&a), last_change(&b)) - 1;
    parting->last_frame = (uint64_t)last;
}

static const rtr_byte_list *take_list(memory_side *side, uint32_t index)
{
    const rtr_memory_chunk *memory = &side->memory;
    bool found = side->loaded && side->next_list < memory->lists.count &&
                 memory->lists.items[side->next_list].offset == side->offset + index;
    return found ? &memory->lists.items[side->next_list++] : NULL;
}

static bool same_encoding(const memory_side sides[2], const rtr_byte_list *a, const rtr_byte_list *b)
{
    if (!a || !b)
        return a == b;
    const uint8_t *a_bytes = sides[0].memory.contents.data;
    const uint8_t *b_bytes = sides[1].memory.contents.data;
    return a->count == b->count && a->modes == b->modes && a->gaps_size == b->gaps_size &&
           a->values_size == b->values_size && memcmp(a_bytes + a->gaps, b_bytes + b->gaps, a->gaps_size) == 0 &&
           memcmp(a_bytes + a->values, b_bytes + b->values, a->values_size) == 0;
}

static bool has_rows(const memory_side *side)
{
    return side->loaded && side->memory.rows.count > 1;
}

static bool decode_history(memory_side *side, uint32_t index, const rtr_byte_list *list, rtr_error *error)
{
    side->history.count = 0;
    if (list)
        return rtr_memory_decode_list(&side->memory, list, &side->history, error);
    return !has_rows(side) || rtr_memory_decode_byte(&side->memory, side->offset + index, &side->history, error);
}

/* As two runs have for most groups of a sheet that differs. */
static bool same_rows(const memory_side sides[2])
{
    const rtr_memory_chunk *a = &sides[0].memory;
    const rtr_memory_chunk *b = &sides[1].memory;
    if (!sides[0].loaded || !sides[1].loaded || !a->rows.count || a->rows.count != b->rows.count ||
        sides[0].offset != sides[1].offset)
        return false;
    for (size_t i = 0; i < a->rows.count; i++)
        if (a->rows.items[i].frame != b->rows.items[i].frame ||
            memcmp(a->rows.items[i].lines, b->rows.items[i].lines, sizeof a->rows.items[i].lines) != 0)
            return false;
    return memcmp(a->contents.data, b->contents.data, a->contents.size) == 0;
}

static bool compare_span(memory_diff *work, const rtr_walk *walk, uint32_t size)
{
    rtr_comparison *comparison = work->comparison;
    uint64_t bases[2] = {0};
    for (int i = 0; i < 2; i++) {
        memory_side *side = &work->sides[i];
        const rtr_chunk *chunk = walk->chunks[i];
        if (chunk && chunk != side->loaded &&
            !rtr_trace_load_memory(comparison->traces[i], chunk, &side->memory, comparison->error))
            return false;
        side->loaded = chunk;
        side->next_list = chunk ? rtr_memory_find_list(&side->memory, side->offset) : 0;
        bases[i] = chunk ? chunk->first - rtr_comparison_shift(comparison, i) : 0;
    }
    if (bases[0] == bases[1] && same_rows(work->sides))
        return true;
    bool only_lists = !has_rows(&work->sides[0]) && !has_rows(&work->sides[1]);
    for (uint32_t index = 0; index < size; index++) {
        const rtr_byte_list *lists[2];
        byte_reader readers[2];
        for (int i = 0; i < 2; i++) {
            memory_side *side = &work->sides[i];
            lists[i] = take_list(side, index);
            readers[i] = (byte_reader){.history = &side->history,
                                       .base = bases[i],
                                       .start = side->loaded ? side->memory.contents.data[side->offset + index] : 0};
        }
        if (only_lists && readers[0].start == readers[1].start && (!lists[0] || bases[0] == bases[1]) &&
            same_encoding(work->sides, lists[0], lists[1]))
            continue;
        for (int i = 0; i < 2; i++) {
            if (!decode_history(&work->sides[i], index, lists[i], comparison->error))
                return rtr_trace_fail_in_chunk(comparison->traces[i], walk->chunks[i], comparison->error);
            readers[i].count = work->sides[i].history.count;
        }
        int64_t counts_from = comparison->desc->written_only ? work->written_from[index] : INT64_MIN;
        compare_byte(walk, counts_from, readers[0], readers[1], &work->bytes[index]);
    }
    return true;
}

static int compare_ranges(const void *left, const void *right)
{
    const rtr_divergence *a = left;
    const rtr_divergence *b = right;
    int order = RTR_COMPARE(a->first_frame, b->first_frame);
    return order ? order : RTR_COMPARE(a->range.address, b->range.address);
}

static void keep_earliest(rtr_diff *diff, size_t limit)
{
    if (diff->ranges.count)
        qsort(diff->ranges.items, diff->ranges.count, sizeof(rtr_divergence), compare_ranges);
    diff->ranges.count = RTR_MIN(diff->ranges.count, limit);
}

static bool close_range(memory_diff *work)
{
    rtr_diff *diff = work->comparison->diff;
    size_t limit = work->comparison->desc->range_limit;
    rtr_divergence range = work->open_range;
    if (!range.range.size)
        return true;
    diff->range_count++;
    if (diff->ranges.count / 2 > limit)
        keep_earliest(diff, limit);
    size_t index = 0;
    while (index < diff->columns.count && diff->columns.items[index].where.column != range.column)
        index++;
    if (index == diff->columns.count)
        return RTR_ARRAY_PUSH(diff->columns, (rtr_column_divergence){range, .parted = true}) &&
               RTR_ARRAY_PUSH(diff->ranges, range);
    rtr_divergence *column = &diff->columns.items[index].where;
    rtr_divergence joined = range.first_frame < column->first_frame ? range : *column;
    joined.last_frame = RTR_MAX(range.last_frame, column->last_frame);
    joined.range.size = range.range.size + column->range.size;
    *column = joined;
    return RTR_ARRAY_PUSH(diff->ranges, range);
}

static bool add_byte(memory_diff *work, rtr_column column, uint32_t address, const byte_parting *byte)
{
    rtr_divergence *open = &work->open_range;
    if (open->range.size && open->column == column && open->range.address + open->range.size == address &&
        open->first_frame == byte->first_frame) {
        open->range.size++;
        open->last_frame = RTR_MAX(open->last_frame, byte->last_frame);
        return true;
    }
    bool ok = close_range(work);
    *open =
        (rtr_divergence){column, byte->first_frame, byte->last_frame, {address, 1}, byte->values[0], byte->values[1]};
    return ok;
}

static bool is_in_run(const memory_diff *work, uint32_t address)
{
    size_t after = 0;
    for (size_t high = work->run_count; after < high;) {
        size_t middle = (after + high) / 2;
        if (work->run[middle].in_a.address <= address)
            after = middle + 1;
        else
            high = middle;
    }
    return after && address - work->run[after - 1].in_a.address < work->run[after - 1].in_a.size;
}

/* A pointer differs as soon as what it points to has moved. */
static bool selects_byte(const memory_diff *work, bool named, uint32_t address)
{
    const rtr_comparison *comparison = work->comparison;
    if (!rtr_diff_selects_byte(comparison->desc, named, address))
        return false;
    if (!work->run)
        return true;
    return is_in_run(work, address) &&
           !(comparison->diff->is_by_name && rtr_trace_has_pointer_at(comparison->traces[0], address));
}

static bool selects_any(const memory_diff *work, bool named, uint32_t first, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        if (selects_byte(work, named, first + i))
            return true;
    return false;
}

static bool find_writes(memory_diff *work, const rtr_walk *walk, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        work->written_from[i] = INT64_MAX;
    for (int side = 0; side < 2; side++)
        if (!rtr_diff_find_writes(work->comparison, walk, side, (rtr_range){work->sides[side].offset, size},
                                  work->written_from))
            return false;
    return true;
}

static uint32_t distance_moved(const rtr_variable_pair *pair)
{
    return pair->address_in_b - pair->in_a.address;
}

static uint64_t end_of(const rtr_variable_pair *pair)
{
    return (uint64_t)pair->in_a.address + pair->in_a.size;
}

/* Compares from the address to the end of the first group or extent that ends, and moves the address there. */
static bool compare_piece(memory_diff *work, const rtr_extent *const extents[2], uint64_t *address)
{
    rtr_comparison *comparison = work->comparison;
    const rtr_diff_desc *desc = comparison->desc;
    uint32_t first = (uint32_t)*address;
    uint32_t firsts[2] = {first, work->run ? first + distance_moved(work->run) : first};
    uint32_t size = RTR_MAX_GROUP;
    if (work->run)
        size = (uint32_t)RTR_MIN(size, end_of(&work->run[work->run_count - 1]) - first);
    rtr_walk walk = {0};
    bool left_out = false;
    bool doubted = false;
    bool named = !desc->only.words.count || work->run;
    for (int i = 0; i < 2; i++) {
        const rtr_column_info *info = &comparison->traces[i]->header.columns.items[extents[i]->column];
        uint32_t inside = firsts[i] - extents[i]->address;
        walk.columns[i] = extents[i]->column;
        walk.groups[i] = (extents[i]->offset + inside) / info->group_size;
        work->sides[i].offset = (extents[i]->offset + inside) % info->group_size;
        size = RTR_MIN(size, RTR_MIN(extents[i]->size - inside, info->group_size - work->sides[i].offset));
        left_out |= info->flags & RTR_COLUMN_ASIDE || rtr_diff_selection_names(&desc->ignored, info->name);
        doubted |= info->flags & comparison->doubted_flags;
        named |= rtr_diff_selection_names(&desc->only, info->name);
    }
    *address += size;
    if (left_out || (!named && !rtr_diff_selection_meets(&desc->only, first, size)))
        return true;
    if (!selects_any(work, named, first, size))
        return true;
    comparison->diff->compared_columns++;
    const rtr_header *headers[2] = {&comparison->traces[0]->header, &comparison->traces[1]->header};
    walk.misaligned = work->sides[0].offset != work->sides[1].offset ||
                      rtr_column_group_bytes(&headers[0]->columns.items[walk.columns[0]], walk.groups[0]) !=
                          rtr_column_group_bytes(&headers[1]->columns.items[walk.columns[1]], walk.groups[1]);
    if (!rtr_walk_next(comparison, &walk))
        return true;
    if (desc->written_only && !find_writes(work, &walk, size))
        return false;
    memset(work->bytes, 0, size * sizeof work->bytes[0]);
    do {
        if (!compare_span(work, &walk, size))
            return false;
    } while (rtr_walk_next(comparison, &walk));
    for (uint32_t i = 0; i < size; i++) {
        if (work->bytes[i].differed_unwritten && selects_byte(work, named, first + i))
            comparison->diff->unwritten_bytes++;
        if (!work->bytes[i].parted || !selects_byte(work, named, first + i))
            continue;
        if (doubted)
            return rtr_diff_add_column_gap(comparison, headers[0]->columns.items[walk.columns[0]].name,
                                           RTR_GAP_UNRESTORED);
        if (!add_byte(work, walk.columns[0], first + i, &work->bytes[i]))
            return rtr_fail_memory(comparison->error);
    }
    return true;
}

static bool compare_run(memory_diff *work)
{
    rtr_trace *const *traces = work->comparison->traces;
    for (uint64_t address = work->run->in_a.address; address < end_of(&work->run[work->run_count - 1]);) {
        uint32_t in_b = (uint32_t)address + distance_moved(work->run);
        const rtr_extent *extents[2] = {rtr_trace_extent_from(traces[0], address),
                                        rtr_trace_extent_from(traces[1], in_b)};
        if (!extents[0] || !extents[1])
            break;
        if (extents[0]->address > address || extents[1]->address > in_b)
            address++;
        else if (!compare_piece(work, extents, &address))
            return false;
    }
    return true;
}

static int compare_pairs(const void *left, const void *right)
{
    const rtr_variable_pair *a = left;
    const rtr_variable_pair *b = right;
    int order = RTR_COMPARE(a->in_a.address, b->in_a.address);
    return order ? order : RTR_COMPARE(a->in_a.size, b->in_a.size);
}

/* Neighbours that moved together go as one run, so that their chunks are unpacked once. */
static bool compare_variables(memory_diff *work)
{
    enum { WIDEST_HOLE = 256 };
    rtr_variable_pair *pairs = work->comparison->variables.items;
    size_t count = work->comparison->variables.count;
    if (count)
        qsort(pairs, count, sizeof *pairs, compare_pairs);
    for (size_t first = 0, next = 1; first < count; first = next++) {
        while (next < count && distance_moved(&pairs[next]) == distance_moved(&pairs[first]) &&
               pairs[next].in_a.address - end_of(&pairs[next - 1]) <= WIDEST_HOLE)
            next++;
        work->run = &pairs[first];
        work->run_count = next - first;
        if (!compare_run(work))
            return false;
    }
    return true;
}

bool rtr_diff_memory(rtr_comparison *comparison)
{
    memory_diff *work = calloc(1, sizeof *work);
    if (!work)
        return rtr_fail_memory(comparison->error);
    work->comparison = comparison;
    bool ok = true;
    for (uint64_t address = 0; ok;) {
        const rtr_extent *extents[2] = {rtr_trace_extent_from(comparison->traces[0], address),
                                        rtr_trace_extent_from(comparison->traces[1], address)};
        if (!extents[0] || !extents[1])
            break;
        uint32_t shared_from = RTR_MAX(extents[0]->address, extents[1]->address);
        if (address < shared_from)
            address = shared_from;
        else if (rtr_diff_is_laid_out_by_build(comparison, extents[0]))
            address = (uint64_t)extents[0]->address + extents[0]->size;
        else
            ok = compare_piece(work, extents, &address);
    }
    ok = ok && compare_variables(work) && (close_range(work) || rtr_fail_memory(comparison->error));
    keep_earliest(comparison->diff, comparison->desc->range_limit);
    rtr_memory_chunk_free(&work->sides[0].memory);
    rtr_memory_chunk_free(&work->sides[1].memory);
    free(work);
    return ok;
}
