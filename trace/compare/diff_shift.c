/* Finding by how many frames one run lags another. Each change of a byte to a value votes for the distances at which
 * the other run has the same change. */
#include "trace/compare/diff_walk.h"
#include "trace/read/playhead.h"

#include <stdlib.h>

enum { FRAME_BITS = 11, WINDOW = 1 << FRAME_BITS, MOST_CHANGES = 1 << 20 };
/* A change that comes more often than this says little about when it is. */
enum { MOST_REPEATS = 16 };

/* From the top: the address, the new value, and the frame in the window. */
typedef uint64_t change;

typedef struct side_changes {
    uint64_t start;
    RTR_ARRAY(change) changes;
    uint32_t in_frame[WINDOW];
} side_changes;

typedef struct ballot {
    side_changes sides[2];
    double votes[2 * WINDOW];
} ballot;

static size_t frame_of(change item)
{
    return item % WINDOW;
}

static bool add_changes(const rtr_comparison *comparison, const rtr_column_info *info, rtr_playhead *playhead,
                        uint64_t frame, side_changes *side)
{
    const rtr_diff_desc *desc = comparison->desc;
    bool named = rtr_diff_selects(desc, info->name);
    const uint32_t *offsets;
    size_t count;
    if (!rtr_playhead_advance(playhead, frame, &offsets, &count, comparison->error))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t address = rtr_column_address(info, offsets[i]);
        if (!rtr_diff_selects_byte(desc, named, address))
            continue;
        change item =
            ((uint64_t)address << 8 | rtr_playhead_bytes(playhead)[offsets[i]]) << FRAME_BITS | (frame - side->start);
        if (!RTR_ARRAY_PUSH(side->changes, item))
            return rtr_fail_memory(comparison->error);
        side->in_frame[frame_of(item)]++;
    }
    return true;
}

static bool gather_column(const rtr_comparison *comparison, rtr_trace *trace, rtr_column column, side_changes *side)
{
    const rtr_column_info *info = &trace->header.columns.items[column];
    if (info->kind != RTR_COLUMN_MEMORY || info->flags & RTR_COLUMN_ASIDE ||
        rtr_diff_selection_names(&comparison->desc->ignored, info->name))
        return true;
    rtr_playhead *playhead;
    if (!rtr_playhead_open(trace, column, side->start, &playhead, comparison->error))
        return false;
    uint64_t last = RTR_MIN(side->start + WINDOW - 1, rtr_trace_last_frame(trace));
    bool ok = true;
    for (size_t limit = side->changes.count + MOST_CHANGES; ok && side->changes.count < limit;) {
        uint64_t frame;
        ok = rtr_playhead_next_frame(playhead, &frame, comparison->error);
        if (!ok || frame > last)
            break;
        ok = add_changes(comparison, info, playhead, frame, side);
    }
    rtr_playhead_close(playhead);
    return ok;
}

static int compare_changes(const void *a, const void *b)
{
    return RTR_COMPARE(*(const change *)a, *(const change *)b);
}

static bool gather(const rtr_comparison *comparison, int which, side_changes *side)
{
    rtr_trace *trace = comparison->traces[which];
    uint64_t shared =
        RTR_MAX(rtr_trace_first_frame(comparison->traces[0]), rtr_trace_first_frame(comparison->traces[1]));
    side->start = RTR_MAX(shared, comparison->desc->has_span ? comparison->desc->from : 0);
    if (side->start > rtr_trace_last_frame(trace))
        side->start = rtr_trace_first_frame(trace);
    for (rtr_column column = 0; column < trace->header.columns.count; column++)
        if (!gather_column(comparison, trace, column, side))
            return false;
    if (side->changes.count)
        qsort(side->changes.items, side->changes.count, sizeof(change), compare_changes);
    return true;
}

/* How many from this one on have that address and value. */
static size_t count_alike(const side_changes *side, size_t index, change wanted)
{
    size_t end = index;
    while (end < side->changes.count && side->changes.items[end] / WINDOW == wanted / WINDOW)
        end++;
    return end - index;
}

/* Each frame has one vote to share out, so that clearing RAM does not outweigh the game. */
static void vote(ballot *work)
{
    const side_changes *a = &work->sides[0];
    const side_changes *b = &work->sides[1];
    for (size_t i = 0, j = 0; i < a->changes.count && j < b->changes.count;) {
        change wanted = RTR_MIN(a->changes.items[i], b->changes.items[j]);
        size_t in_a = count_alike(a, i, wanted);
        size_t in_b = count_alike(b, j, wanted);
        for (size_t pair = 0; RTR_MAX(in_a, in_b) <= MOST_REPEATS && pair < in_a * in_b; pair++) {
            size_t from = frame_of(a->changes.items[i + pair / in_b]);
            size_t to = frame_of(b->changes.items[j + pair % in_b]);
            work->votes[WINDOW + to - from] += 1.0 / a->in_frame[from];
        }
        i += in_a;
        j += in_b;
    }
}

/* Of equal distances, the shortest. */
static size_t winner(const ballot *work)
{
    size_t best = WINDOW;
    for (size_t distance = 1; distance < WINDOW; distance++) {
        best = work->votes[WINDOW + distance] > work->votes[best] ? WINDOW + distance : best;
        best = work->votes[WINDOW - distance] > work->votes[best] ? WINDOW - distance : best;
    }
    return best;
}

bool rtr_diff_find_shift(const rtr_comparison *comparison, bool *found, int64_t *shift)
{
    ballot *work = calloc(1, sizeof *work);
    if (!work)
        return rtr_fail_memory(comparison->error);
    bool ok = gather(comparison, 0, &work->sides[0]) && gather(comparison, 1, &work->sides[1]);
    if (ok)
        vote(work);
    size_t best = winner(work);
    *found = work->votes[best] > 0;
    *shift = (int64_t)(work->sides[1].start + best - WINDOW - work->sides[0].start);
    free(work->sides[0].changes.items);
    free(work->sides[1].changes.items);
    free(work);
    return ok;
}
