#include "replay/comparison/wording.h"

#include "replay/debug/report/listed.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define UNSURE "cannot tell: not all was compared; the rest is equal in"

/* The last marker at or before the frame, or NULL. */
static const rtr_marker *marker_before(const rtr_trace *trace, uint64_t frame)
{
    const rtr_header *header = rtr_trace_header(trace);
    size_t count = header->markers.count;
    while (count && header->markers.items[count - 1].frame > frame)
        count--;
    return count ? &header->markers.items[count - 1] : NULL;
}

const char *rtr_shot_label(const rtr_trace *trace, uint64_t frame)
{
    const rtr_marker *marker = marker_before(trace, frame);
    return marker && marker->frame == frame ? marker->name : NULL;
}

static void put_run_verdict(rtr_buffer *text, const rtr_diff *diff)
{
    if (!diff->differs && !diff->compared_columns) {
        rtr_buffer_printf(text, "cannot tell: nothing was compared\n");
        return;
    }
    if (!diff->differs) {
        rtr_buffer_printf(text, "%s frames %" PRIu64 " to %" PRIu64 "\n",
                          diff->gaps.count ? UNSURE : "no difference in", diff->from, diff->to);
        return;
    }
    const rtr_marker *marker = marker_before(diff->traces[0], diff->first_frame);
    rtr_buffer_printf(text, "first divergence at frame %" PRIu64, diff->first_frame);
    if (marker && marker->frame == diff->first_frame)
        rtr_buffer_printf(text, " (marker '%s')", marker->name);
    else if (marker)
        rtr_buffer_printf(text, " (%" PRIu64 " after marker '%s')", diff->first_frame - marker->frame, marker->name);
    rtr_buffer_printf(text, "\n");
}

/* A bus has no lines. */
void rtr_put_log_lines(rtr_buffer *text, const uint64_t lines[2])
{
    rtr_buffer_printf(text, "line %" PRIu64, lines[!lines[0]]);
    if (lines[0] && lines[1] && lines[0] != lines[1])
        rtr_buffer_printf(text, " (B's %" PRIu64 ")", lines[1]);
}

static void put_log_verdict(rtr_buffer *text, const rtr_diff *diff)
{
    const rtr_cpulog_comparison *log = &diff->log;
    if (log->differing_count) {
        rtr_buffer_printf(text, "first divergence at ");
        rtr_put_log_lines(text, log->differing[0].lines);
        rtr_buffer_printf(text, ", after %" PRIu64 " equal instructions\n", log->agreed);
    } else if (diff->differs) {
        int longer = log->parting[1].fields != 0;
        rtr_buffer_printf(text, "%s ends after %" PRIu64 " equal instructions; %s goes on at line %" PRId64 "\n",
                          rtr_trace_name(diff->traces[!longer]), log->agreed, rtr_trace_name(diff->traces[longer]),
                          log->parting[longer].values[RTR_CPULOG_LINE]);
    } else {
        rtr_buffer_printf(text, "%s %" PRIu64 " instructions\n", diff->gaps.count ? UNSURE : "no difference in",
                          log->agreed);
    }
}

void rtr_put_verdict(rtr_buffer *text, const rtr_diff *diff)
{
    if (diff->of_logs)
        put_log_verdict(text, diff);
    else
        put_run_verdict(text, diff);
}

void rtr_put_extents(rtr_buffer *text, const rtr_diff *diff)
{
    for (int i = 0; (diff->starts_differ || diff->ends_differ) && i < 2; i++)
        rtr_buffer_printf(text, "  %s has frames %" PRIu64 " to %" PRIu64 "\n", rtr_trace_name(diff->traces[i]),
                          rtr_trace_first_frame(diff->traces[i]), rtr_trace_last_frame(diff->traces[i]));
    if (diff->moved_count)
        rtr_buffer_printf(text, "compared by name: %zu variable%s moved, and the addresses are those of %s\n",
                          diff->moved_count, diff->moved_count == 1 ? " has" : "s have",
                          rtr_trace_name(diff->traces[0]));
}

void rtr_put_origins(rtr_buffer *text, const rtr_diff *diff)
{
    const rtr_trace *const *traces = diff->traces;
    static const char *const keys[] = {RTR_KEY_CONTENT_HASH, RTR_KEY_CORE_NAME, RTR_KEY_CORE_HASH};
    const rtr_header *header = rtr_trace_header(traces[0]);
    for (size_t i = 0; i < header->properties.count; i++) {
        rtr_property property = header->properties.items[i];
        const char *other = rtr_trace_property(traces[1], property.key);
        bool matters = strncmp(property.key, RTR_KEY_OPTION_PREFIX, strlen(RTR_KEY_OPTION_PREFIX)) == 0;
        for (size_t key = 0; key < RTR_COUNT(keys); key++)
            matters |= strcmp(property.key, keys[key]) == 0;
        if (matters && other && strcmp(other, property.value) != 0)
            rtr_buffer_printf(text, "recorded with another %s: %.16s against %.16s\n", property.key, property.value,
                              other);
    }
}

static bool pads_differ(const rtr_diff *diff)
{
    for (const rtr_column_divergence *item = diff->columns.items; item != RTR_ARRAY_END(diff->columns); item++)
        if (strncmp(rtr_trace_column_name(diff->traces[0], item->where.column), "pad.", strlen("pad.")) == 0)
            return true;
    return false;
}

void rtr_put_allowances(rtr_buffer *text, const rtr_diff_findings *found)
{
    const rtr_diff *diff = &found->diff;
    const rtr_diff_desc *asked = found->asked;
    const rtr_bus_log *bus = &found->bus;
    if (diff->log.cycle_offset)
        rtr_buffer_printf(text, "B's cycles were taken to be %" PRId64 " ahead\n", diff->log.cycle_offset);
    if (asked->finds_shift)
        rtr_buffer_printf(text, "the shift was found to be %" PRId64 "\n", diff->shift + bus->shift);
    if (asked->finds_shift && diff->shift && pads_differ(diff))
        rtr_buffer_printf(text,
                          "for both games to see the inputs at the same time, record %s with them %lld frames later\n",
                          diff->shift > 0 ? "B" : "A", llabs(diff->shift));
    if (bus->trace)
        rtr_buffer_printf(text, "the bus was compared from cycle %" PRIu64 "\n", bus->first_cycle);
    if (asked->written_only)
        rtr_buffer_printf(text, "left out: %zu byte%s that differed while neither side had written %s\n",
                          diff->unwritten_bytes, diff->unwritten_bytes == 1 ? "" : "s",
                          diff->unwritten_bytes == 1 ? "it" : "them");
    if (!diff->pictures.is_compared)
        return;
    rtr_buffer_printf(text, "whatever the palettes, %" PRIu64 " of %" PRIu64 " pictures differ",
                      diff->pictures.frame_count, diff->to - diff->from + 1);
    if (diff->pictures.recoloured_count)
        rtr_buffer_printf(text, "; %" PRIu64 " of those only in colour", diff->pictures.recoloured_count);
    rtr_buffer_printf(text, "\n");
}

void rtr_put_bus_divergence(rtr_buffer *text, const rtr_bus_divergence *bus)
{
    char texts[2][RTR_CYCLE_TEXT];
    rtr_cycle_text(bus->cycles[0], texts[0]);
    rtr_cycle_text(bus->cycles[1], texts[1]);
    rtr_buffer_printf(text, "the bus first differs on cycle %" PRIu64, bus->ticks[0]);
    if (bus->ticks[1] != bus->ticks[0])
        rtr_buffer_printf(text, " (B's %" PRIu64 ")", bus->ticks[1]);
    rtr_buffer_printf(text, ", in frame %" PRIu64 ": %s against %s\n", bus->frame, texts[0], texts[1]);
}

void rtr_put_column_values(rtr_buffer *text, const rtr_diff *diff, const rtr_column_divergence *column)
{
    const rtr_trace *a = diff->traces[0];
    const rtr_divergence *where = &column->where;
    rtr_column_kind kind = rtr_trace_column_kind(a, where->column);
    if (column->by_check)
        rtr_buffer_printf(text, "the check values differ");
    else if (diff->pictures.is_compared && strcmp(rtr_trace_column_name(a, where->column), RTR_NAME_PICTURE) == 0)
        rtr_buffer_printf(text, "pixel %u,%u is #%06x against #%06x", diff->pictures.x, diff->pictures.y,
                          diff->pictures.colours[0], diff->pictures.colours[1]);
    else if (kind == RTR_COLUMN_EVENT)
        rtr_buffer_printf(text, "%s against %s", column->a_text, column->b_text);
    else if (kind == RTR_COLUMN_SIGNAL)
        rtr_buffer_printf(text, "%" PRId64 " against %" PRId64, where->a, where->b);
    else
        rtr_buffer_printf(text, "0x%04x is %" PRId64 " against %" PRId64 "; %u byte%s in all", where->range.address,
                          where->a, where->b, where->range.size, where->range.size == 1 ? "" : "s");
}

void rtr_put_range_values(rtr_buffer *text, const rtr_diff *diff, const rtr_divergence *where)
{
    char symbol[RTR_NAME_TEXT];
    char values[2][RTR_SCALAR_TEXT];
    if (rtr_diff_read_variable(diff, where, symbol, values))
        rtr_buffer_printf(text, "%s is %s against %s", symbol, values[0], values[1]);
    else if (*rtr_trace_name_range(diff->traces[0], where->range, symbol))
        rtr_buffer_printf(text, "%" PRId64 " against %" PRId64 " in %s", where->a, where->b, symbol);
    else
        rtr_buffer_printf(text, "%" PRId64 " against %" PRId64, where->a, where->b);
}

void rtr_put_field_values(rtr_buffer *text, const rtr_field_divergence *where)
{
    size_t field = where->field;
    int digits = field == RTR_CPULOG_PC ? 4 : 2;
    int64_t a = where->values[0];
    int64_t b = where->values[1];
    char texts[2][RTR_CPULOG_VALUE_TEXT];
    rtr_cpulog_spell_extra(where->column, a, texts[0]);
    rtr_cpulog_spell_extra(where->column, b, texts[1]);
    if (field >= RTR_CPULOG_FIELD_COUNT)
        rtr_buffer_printf(text, "%s against %s", texts[0], texts[1]);
    else if (field <= RTR_CPULOG_S)
        rtr_buffer_printf(text, "$%0*" PRIX64 " against $%0*" PRIX64, digits, a, digits, b);
    else
        rtr_buffer_printf(text, "%" PRId64 " against %" PRId64, a, b);
}
