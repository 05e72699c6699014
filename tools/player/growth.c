#include "tools/player/growth.h"

#include "replay/symbols.h"
#include "trace/formats/open.h"
#include "trace/write/emit.h"

enum {
    FAST_MB_A_MINUTE = 10,
    /* A frame with a smaller journal cannot keep that up, even if nothing compresses. */
    BUSY_JOURNAL = 2048,
    FIRST_LOOK = 240,
    NAMED_RANGES = 4,
    /* Every chunk begins with all of its bytes, so a few frames overstate the cost. */
    LEAST_SPAN = 30,
};

/* Only chunks that begin in the span count, so loading the game does not. */
static void look(void *user)
{
    growth_watch *watch = user;
    rtr_trace *trace = NULL;
    rtr_error ignored;
    bool ok = rtr_named_open(watch->store, watch->trace, (rtr_warnings){0}, &trace, &ignored) &&
              rtr_trace_use_symbols(trace, watch->symbols, watch->content, (rtr_warnings){0}, &ignored) &&
              rtr_trace_last_frame(trace) > watch->from && rtr_trace_costs(trace, watch->from, &watch->costs, &ignored);
    watch->span = ok && watch->costs.total ? rtr_trace_last_frame(trace) + 1 - watch->costs.first_frame : 0;
    rtr_trace_close(trace);
    atomic_store(&watch->has_looked, true);
}

static void name_causes(const rtr_costs *costs, rtr_buffer *sentence)
{
    rtr_range ranges[NAMED_RANGES];
    uint64_t bytes = 0;
    size_t count = 0;
    for (; count < RTR_MIN(costs->count, (size_t)NAMED_RANGES) && bytes < costs->total / 10 * 9; count++) {
        ranges[count] = costs->ranges[count].range;
        bytes += costs->ranges[count].bytes;
    }
    if (!count || bytes < costs->total / 4) {
        rtr_buffer_printf(sentence, "; no one range of memory is the cause, and `retrace info` shows the columns");
        return;
    }
    rtr_buffer_printf(sentence, "; %.0f%% of that is memory that keeps changing in %s%s, which --leave-out ",
                      100 * (double)bytes / (double)costs->total, costs->ranges[0].name,
                      count > 1 ? " and elsewhere" : "");
    rtr_ranges_print(ranges, count, sentence);
    rtr_buffer_printf(sentence, " would drop");
}

bool growth_finish(growth_watch *watch, unsigned frame_rate, rtr_buffer *sentence)
{
    if (!watch->looking)
        return false;
    rtr_thread_join(watch->looking);
    watch->looking = NULL;
    if (watch->span < LEAST_SPAN)
        return false;
    double minutes = (double)watch->span * 1000 / frame_rate / 60;
    double rate = (double)watch->costs.total / 1e6 / minutes;
    if (rate < FAST_MB_A_MINUTE)
        return false;
    rtr_buffer_printf(sentence, "the recording grows by %.0f MB a minute", rate);
    name_causes(&watch->costs, sentence);
    watch->has_told = true;
    return !sentence->failed;
}

/* Each look is of the frames since the one before, and they come further and further apart. */
bool growth_notice(growth_watch *watch, const rtr_writer *writer, unsigned frame_rate, rtr_buffer *sentence)
{
    watch->frames++;
    watch->busy_frames += rtr_writer_last_journal(writer)->size >= BUSY_JOURNAL;
    if (watch->looking)
        return atomic_load(&watch->has_looked) && growth_finish(watch, frame_rate, sentence);
    uint64_t waited = watch->frames - watch->last_look;
    if (watch->has_told || waited < RTR_MAX(watch->last_look / 4, (uint64_t)FIRST_LOOK))
        return false;
    bool is_busy = watch->busy_frames >= waited / 8;
    watch->from = rtr_writer_frame(writer) - (watch->last_look ? waited : waited * 3 / 4);
    watch->last_look = watch->frames;
    watch->busy_frames = 0;
    atomic_store(&watch->has_looked, false);
    if (is_busy && !rtr_thread_start(look, watch, &watch->looking, &(rtr_error){0}))
        watch->looking = NULL;
    return false;
}
