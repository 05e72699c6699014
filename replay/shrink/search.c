#include "replay/shrink/search.h"

#include "trace/base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_SPAN = 8, FIRST_ENDING = 32, REMEMBERED = 1 << 16 };

typedef struct search {
    rtr_plan *best;
    const rtr_search_desc *desc;
    rtr_error *error;
    bool has_ended; /* by an error, after which no edit is made */
    rtr_attempt *attempts;
    size_t *attempted_edits;
    uint64_t *passing; /* hashes of plans that did not fail */
    RTR_ARRAY(rtr_edit) edits;
    size_t gains;
} search;

bool rtr_plan_edit(const rtr_plan *plan, rtr_edit edit, rtr_plan *edited, rtr_error *error)
{
    if (!RTR_ARRAY_RESERVE(*edited, plan->count))
        return rtr_fail_memory(error);
    edited->count = 0;
    for (size_t i = 0; i < plan->count; i++) {
        rtr_plan_frame frame = plan->items[i];
        bool is_edited = i >= edit.from && i < edit.end;
        if (is_edited && edit.kind == RTR_EDIT_REMOVE && !frame.is_kept)
            continue;
        if (is_edited && edit.kind == RTR_EDIT_RELEASE)
            rtr_plan_frame_release(&frame, edit.control);
        else if (is_edited)
            frame = (rtr_plan_frame){.events = frame.events, .is_kept = frame.is_kept};
        edited->items[edited->count++] = frame;
    }
    return true;
}

static uint64_t hash_of(const rtr_plan *plan)
{
    return rtr_hash(plan->items, plan->count * sizeof *plan->items);
}

static bool is_worth_trying(const search *work, const rtr_plan *plan)
{
    if (!plan->count)
        return false;
    uint64_t hash = hash_of(plan);
    return work->passing[hash % REMEMBERED] != hash && hash != hash_of(work->best);
}

/* Makes the first of the edits after which the plan still fails, and gives its index, or else their count. */
static size_t make_first(search *work, const rtr_edit *edits, size_t count, size_t *needed)
{
    for (size_t next = 0; next < count && !work->has_ended;) {
        size_t ready = 0;
        for (; next < count && ready < work->desc->jobs && !work->has_ended; next++) {
            rtr_plan *plan = &work->attempts[ready].plan;
            work->has_ended = !rtr_plan_edit(work->best, edits[next], plan, work->error);
            if (!work->has_ended && is_worth_trying(work, plan))
                work->attempted_edits[ready++] = next;
        }
        if (ready && !work->has_ended)
            work->has_ended = !work->desc->judge(work->desc->user, work->attempts, ready, work->error);
        for (size_t i = 0; i < ready && !work->has_ended; i++) {
            rtr_attempt *attempt = &work->attempts[i];
            if (!attempt->fails) {
                uint64_t hash = hash_of(&attempt->plan);
                work->passing[hash % REMEMBERED] = hash;
                continue;
            }
            rtr_plan former = *work->best;
            *work->best = attempt->plan;
            attempt->plan = former;
            *needed = attempt->needed;
            work->gains++;
            return work->attempted_edits[i];
        }
    }
    return count;
}

static rtr_edit removal(size_t from, size_t end)
{
    return (rtr_edit){.kind = RTR_EDIT_REMOVE, .from = from, .end = end};
}

/* Frames after the failure stay only if an assertion counts on them, and then need no presses. */
static void cut_tail(search *work, size_t needed)
{
    const rtr_edit edits[] = {removal(needed, SIZE_MAX), {.kind = RTR_EDIT_REST, .from = needed, .end = SIZE_MAX}};
    make_first(work, edits, RTR_COUNT(edits), &needed);
}

static size_t make_first_and_cut(search *work, const rtr_edit *edits, size_t count)
{
    size_t needed;
    size_t made = make_first(work, edits, count, &needed);
    if (made < count)
        cut_tail(work, needed);
    return made;
}

static bool make(search *work, rtr_edit edit)
{
    return make_first_and_cut(work, &edit, 1) == 0;
}

static void list(search *work, rtr_edit edit)
{
    if (!RTR_ARRAY_PUSH(work->edits, edit))
        work->has_ended = !rtr_fail_memory(work->error);
}

/* The list runs from the plan's end to its start. So an edit never moves the frames of those that follow it, and each
 * attempt begins as the one before did, which savestates can skip. Gives whether any was made. */
static bool make_listed(search *work)
{
    size_t gains = work->gains;
    const rtr_edit *edits = work->edits.items;
    for (size_t next = 0; next < work->edits.count;) {
        next += make_first_and_cut(work, edits + next, work->edits.count - next);
        if (next < work->edits.count)
            next += 1 + edits[next].rules_out_next;
    }
    work->edits.count = 0;
    return work->gains > gains;
}

/* For a failure that does not say on which frame it began. */
static void bisect_length(search *work)
{
    if (!make(work, removal(work->best->count - 1, SIZE_MAX)))
        return;
    for (size_t too_few = 0; too_few + 1 < work->best->count;) {
        size_t middle = (too_few + work->best->count) / 2;
        if (!make(work, removal(middle, SIZE_MAX)))
            too_few = middle;
    }
}

/* Many bugs need only the last few seconds, perhaps with the first few to start the game. Such runs cost little. */
static void keep_ends(search *work)
{
    size_t count = work->best->count;
    for (size_t kept = FIRST_ENDING; kept * 16 <= count; kept *= 4) {
        list(work, removal(0, count - kept));
        list(work, removal(kept, count - kept));
    }
    make_first_and_cut(work, work->edits.items, work->edits.count);
    work->edits.count = 0;
}

static bool has_presses(const rtr_plan *plan, size_t from, size_t end)
{
    for (size_t i = from; i < RTR_MIN(end, plan->count); i++)
        if (!rtr_plan_frame_is_at_rest(&plan->items[i]))
            return true;
    return false;
}

/* A span is half of one that could not go. So if the second half can, the first is what is needed. */
static bool edit_spans(search *work, rtr_edit_kind kind, size_t size)
{
    const rtr_plan *best = work->best;
    for (size_t index = (best->count + size - 1) / size; index--;) {
        size_t from = index * size;
        if (!has_presses(best, from, from + size))
            continue;
        bool has_first_half = index % 2 && has_presses(best, from - size, from);
        list(work, (rtr_edit){.kind = kind, .from = from, .end = from + size, .rules_out_next = has_first_half});
    }
    return make_listed(work);
}

static bool are_alike(const rtr_plan *plan, size_t first, size_t second)
{
    return memcmp(&plan->items[first], &plan->items[second], sizeof *plan->items) == 0;
}

static size_t stretch_start(const rtr_plan *plan, size_t end)
{
    size_t from = end - 1;
    while (from && are_alike(plan, from - 1, from))
        from--;
    return from;
}

static void remove_waits(search *work)
{
    for (size_t end = work->best->count, from; end; end = from) {
        from = stretch_start(work->best, end);
        if (rtr_plan_frame_is_at_rest(&work->best->items[from]))
            list(work, removal(from, end));
    }
    make_listed(work);
}

/* Removing frames makes every later attempt cheaper, so it comes first. Where it fails but letting go of the presses
 * works, the bug depends on the clock, and the waits are left until the presses are few. */
static void halve_spans(search *work)
{
    size_t size = SMALLEST_SPAN;
    while (size * 2 < work->best->count)
        size *= 2;
    for (bool is_timed = false; size >= SMALLEST_SPAN; size /= 2) {
        if (size >= work->best->count || (!is_timed && edit_spans(work, RTR_EDIT_REMOVE, size)))
            continue;
        is_timed |= edit_spans(work, RTR_EDIT_REST, size);
    }
    remove_waits(work);
}

static void release_controls(search *work)
{
    for (unsigned control = 0; control < RTR_CONTROL_COUNT; control++)
        list(work, (rtr_edit){.kind = RTR_EDIT_RELEASE, .end = SIZE_MAX, .control = control});
    make_listed(work);
}

typedef enum press_part { WHOLE_PRESS, AFTER_FIRST_FRAME, SECOND_HALF, FIRST_HALF, PART_COUNT } press_part;

static void list_release(search *work, unsigned control, press_part part, size_t from, size_t end)
{
    size_t half = (end - from) / 2;
    if (part == AFTER_FIRST_FRAME)
        from++;
    else if (part == SECOND_HALF)
        from = end - half;
    else if (part == FIRST_HALF)
        end = from + half;
    if (from < end)
        list(work, (rtr_edit){.kind = RTR_EDIT_RELEASE, .from = from, .end = end, .control = control});
}

static void release_presses(search *work, press_part part)
{
    const rtr_plan_frame *frames = work->best->items;
    size_t count = work->best->count;
    for (size_t from = count; from--;) {
        if (from && are_alike(work->best, from - 1, from))
            continue;
        for (unsigned control = 0; control < RTR_CONTROL_COUNT; control++) {
            if (from && rtr_plan_frame_holds(&frames[from - 1], control))
                continue;
            size_t end = from;
            while (end < count && rtr_plan_frame_holds(&frames[end], control))
                end++;
            list_release(work, control, part, from, end);
        }
    }
    make_listed(work);
}

static size_t stretch_length(const rtr_plan *plan, size_t from)
{
    size_t end = from;
    while (end < plan->count && are_alike(plan, from, end))
        end++;
    return end - from;
}

/* A wait that cannot lose one frame may yet lose a whole round of a game's counter. */
static void shorten_stretch(search *work, size_t from, size_t length)
{
    static const size_t steps[] = {1, 256, 60};
    rtr_edit edits[2 + RTR_COUNT(steps)] = {removal(from, from + length), removal(from + 1, from + length)};
    size_t count = 2;
    for (size_t i = 0; i < RTR_COUNT(steps); i++)
        if (steps[i] < length)
            edits[count++] = removal(from, from + steps[i]);
    size_t made = make_first_and_cut(work, edits, count);
    if (made < 2 || made == count)
        return;
    size_t step = edits[made].end - from;
    size_t size = step;
    while (size * 2 < length)
        size *= 2;
    for (; size >= step; size /= 2)
        if (size < stretch_length(work->best, from))
            make(work, removal(from, from + size));
}

/* A stretch is frames in a row that are alike: a wait, or a hold. */
static void shorten_stretches(search *work)
{
    for (size_t end = work->best->count, from; end && !work->has_ended; end = RTR_MIN(from, work->best->count)) {
        from = stretch_start(work->best, end);
        shorten_stretch(work, from, end - from);
    }
}

static void run(search *work, size_t needed)
{
    cut_tail(work, needed);
    bisect_length(work);
    keep_ends(work);
    halve_spans(work);
    release_controls(work);
    size_t gains;
    do {
        gains = work->gains;
        release_presses(work, WHOLE_PRESS);
        shorten_stretches(work);
        for (press_part part = AFTER_FIRST_FRAME; part < PART_COUNT; part++)
            release_presses(work, part);
    } while (work->gains > gains);
}

bool rtr_plan_shrink(rtr_plan *best, size_t needed, const rtr_search_desc *desc, rtr_error *error)
{
    search work = {.best = best,
                   .desc = desc,
                   .error = error,
                   .attempts = calloc(desc->jobs, sizeof *work.attempts),
                   .attempted_edits = calloc(desc->jobs, sizeof *work.attempted_edits),
                   .passing = calloc(REMEMBERED, sizeof *work.passing)};
    if (work.attempts && work.attempted_edits && work.passing)
        run(&work, needed);
    else
        work.has_ended = !rtr_fail_memory(error);
    for (size_t i = 0; work.attempts && i < desc->jobs; i++)
        free(work.attempts[i].plan.items);
    free(work.attempts);
    free(work.attempted_edits);
    free(work.passing);
    free(work.edits.items);
    return !work.has_ended;
}
