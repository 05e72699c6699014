#include "tools/player/growth.h"

#include "replay/symbols.h"
#include "trace/formats/open.h"
#include "trace/write/emit.h"

enum {
    FAST_MB_A_MINUTE = 10,
    /* A frame with a smaller journal cannot keep that up, even if nothing compresses. */
    BUSY_JOURNAL = 2048,
    FIRST_LOOK = 60,
    LEAST_WAIT = 180,
    /* Growth that no range explains may be a level that loads, unless it goes on for so many frames. */
    LONGER_THAN_LOADING = 1800,
};

static void look(void *user)
{
    growth_watch *watch = user;
    rtr_trace *trace = NULL;
    rtr_error ignored;
    bool ok = rtr_named_open(watch->store, watch->trace, (rtr_warnings){0}, &trace, &ignored) &&
              rtr_trace_use_symbols(trace, watch->symbols, watch->content, (rtr_warnings){0}, &ignored) &&
              rtr_trace_costs(trace, &watch->latest.costs, &ignored);
    watch->latest.frames = ok ? rtr_trace_header(trace)->frame_count : 0;
    rtr_trace_close(trace);
    atomic_store(&watch->has_looked, true);
}

/* What a range has gained at addresses that were costly before. Loading fills new ones, and so does not count. */
static double regrowth(const rtr_cost *now, const rtr_costs *earlier)
{
    double gained = 0;
    for (const rtr_cost *then = earlier->ranges; then < earlier->ranges + earlier->count; then++) {
        uint64_t first = RTR_MAX(now->range.address, then->range.address);
        uint64_t end = RTR_MIN(rtr_range_end(now->range), rtr_range_end(then->range));
        double per_address = (double)now->bytes / now->range.size - (double)then->bytes / then->range.size;
        if (first < end)
            gained += per_address * (double)(end - first);
    }
    return gained;
}

static bool name_causes(const growth_watch *watch, double grown, rtr_buffer *sentence)
{
    const rtr_costs *costs = &watch->latest.costs;
    rtr_range ranges[RTR_MAX_COSTS];
    const char *name = NULL;
    size_t count = 0;
    double explained = 0;
    for (const rtr_cost *cost = costs->ranges; cost < costs->ranges + costs->count; cost++) {
        double gained = regrowth(cost, &watch->earlier.costs);
        if (gained < grown / 20)
            continue;
        name = name ? name : cost->name;
        ranges[count++] = cost->range;
        explained += gained;
    }
    if (explained < grown / 3)
        return false;
    rtr_buffer_printf(sentence, "; memory keeps changing in %s%s, which --leave-out ", name,
                      count > 1 ? " and elsewhere" : "");
    rtr_ranges_print(ranges, count, sentence);
    rtr_buffer_printf(sentence, " would drop");
    return true;
}

static bool judge(const growth_watch *watch, unsigned frame_rate, rtr_buffer *sentence)
{
    if (!watch->earlier.frames || watch->latest.frames <= watch->earlier.frames)
        return false;
    uint64_t frames = watch->latest.frames - watch->earlier.frames;
    double grown = (double)watch->latest.costs.total - (double)watch->earlier.costs.total;
    double minutes = (double)frames * 1000 / frame_rate / 60;
    double rate = grown / 1e6 / minutes;
    if (rate < FAST_MB_A_MINUTE)
        return false;
    rtr_buffer_printf(sentence, "the recording grows fast, by about %.0f MB a minute", rate);
    if (name_causes(watch, grown, sentence))
        return true;
    rtr_buffer_printf(sentence, "; no few addresses are the cause, and `retrace info` shows which columns are");
    return frames >= LONGER_THAN_LOADING;
}

bool growth_finish(growth_watch *watch, unsigned frame_rate, rtr_buffer *sentence)
{
    if (!watch->looking)
        return false;
    rtr_thread_join(watch->looking);
    watch->looking = NULL;
    watch->has_told = judge(watch, frame_rate, sentence) && !sentence->failed;
    if (watch->latest.frames)
        watch->earlier = watch->latest;
    return watch->has_told;
}

/* Each look is held against the one before, and they come further and further apart. */
bool growth_notice(growth_watch *watch, const rtr_writer *writer, unsigned frame_rate, rtr_buffer *sentence)
{
    watch->frames++;
    watch->busy_frames += rtr_writer_last_journal(writer)->size >= BUSY_JOURNAL;
    if (watch->looking)
        return atomic_load(&watch->has_looked) && growth_finish(watch, frame_rate, sentence);
    uint64_t waited = watch->frames - watch->last_look;
    uint64_t wait = watch->last_look ? RTR_MAX(watch->last_look / 2, (uint64_t)LEAST_WAIT) : FIRST_LOOK;
    if (watch->has_told || waited < wait)
        return false;
    bool is_busy = watch->busy_frames >= waited / 8;
    watch->last_look = watch->frames;
    watch->busy_frames = 0;
    atomic_store(&watch->has_looked, false);
    if (is_busy && !rtr_thread_start(look, watch, &watch->looking, &(rtr_error){0}))
        watch->looking = NULL;
    return false;
}
