#include "replay/debug/gdb/monitor.h"

#include "trace/query/value.h"

#include <inttypes.h>
#include <string.h>

static void put_place(rtr_instant place, rtr_buffer *text)
{
    rtr_buffer_printf(text, "frame %" PRIu64 ", instruction %" PRIu64 "\n", place.frame, place.step);
}

static void list_markers(const rtr_trace *trace, rtr_buffer *text)
{
    uint64_t frame;
    const char *name;
    for (size_t i = 0; (name = rtr_trace_marker_at(trace, i, &frame)); i++)
        rtr_buffer_printf(text, "%10" PRIu64 "  %s\n", frame, name);
    if (!rtr_trace_marker_count(trace))
        rtr_buffer_printf(text, "the recording has no markers\n");
}

/* The nearest frame on one side of this one that leaves the value changed. This frame's own change may lie on either
 * side of the instruction, so it is only mentioned. */
static bool find_change(rtr_trace *trace, const char *name, uint64_t now, bool looks_back, uint64_t *frame,
                        rtr_buffer *text)
{
    rtr_error error;
    rtr_value value;
    rtr_series series = {0};
    uint64_t from = rtr_trace_first_frame(trace);
    uint64_t to = looks_back ? now : rtr_trace_last_frame(trace);
    if (!looks_back && now > from)
        from = now - 1;
    if (!rtr_value_parse(trace, name, &value, &error) || !rtr_value_load(trace, &value, from, to, &series, &error)) {
        rtr_buffer_printf(text, "%s\n", error.message);
        rtr_series_free(&series);
        return false;
    }
    size_t current = rtr_series_find(&series, now);
    bool changes_now = current && series.times[current] == now;
    if (changes_now)
        rtr_buffer_printf(text, "%s changes in the frame that you were in, %" PRIu64 ", which is passed over\n", name,
                          now);
    size_t entry = looks_back ? current - changes_now : current + 1;
    bool is_found = entry && entry < series.count;
    if (is_found)
        *frame = series.times[entry];
    else
        rtr_buffer_printf(text, "no %s frame leaves %s changed\n", looks_back ? "earlier" : "later", name);
    rtr_series_free(&series);
    return is_found;
}

/* What follows the word, or NULL if the command is another. */
static const char *argument_of(const char *command, const char *word)
{
    size_t length = strlen(word);
    if (strncmp(command, word, length) != 0 || (command[length] && command[length] != ' '))
        return NULL;
    return command + length + strspn(command + length, " ");
}

bool rtr_gdb_monitor(rtr_trace *trace, rtr_instant place, const char *command, rtr_buffer *text, rtr_motion *motion)
{
    const char *when = argument_of(command, "frame");
    if (argument_of(command, "start")) {
        *motion = (rtr_motion){.kind = RTR_MOTION_TO_START};
        return true;
    }
    if (argument_of(command, "end")) {
        *motion = (rtr_motion){.kind = RTR_MOTION_TO_FRAME, .frame = rtr_trace_last_frame(trace)};
        return true;
    }
    const char *earlier = argument_of(command, "last-change");
    const char *name = earlier ? earlier : argument_of(command, "next-change");
    if (name && *name) {
        *motion = (rtr_motion){.kind = RTR_MOTION_TO_FRAME};
        return find_change(trace, name, place.frame, earlier != NULL, &motion->frame, text);
    }
    if (when && *when) {
        rtr_error error;
        *motion = (rtr_motion){.kind = RTR_MOTION_TO_FRAME};
        if (rtr_trace_resolve(trace, when, &motion->frame, &error))
            return true;
        rtr_buffer_printf(text, "%s\n", error.message);
    } else if (when) {
        put_place(place, text);
    } else if (argument_of(command, "markers")) {
        list_markers(trace, text);
    } else {
        rtr_buffer_printf(text,
                          "monitor frame               says where you are\n"
                          "monitor frame WHEN          goes to the last instruction of a frame, by number or marker\n"
                          "monitor last-change VALUE   goes to the end of the last earlier frame that changed it\n"
                          "monitor next-change VALUE   goes to the end of the next frame that changes it\n"
                          "monitor start               goes to the first instruction\n"
                          "monitor end                 goes to the last\n"
                          "monitor markers             lists the markers\n");
    }
    return false;
}

void rtr_gdb_report_arrival(rtr_instant place, rtr_buffer *text)
{
    put_place(place, text);
    rtr_buffer_printf(text, "GDB shows the old place until you type stepi, which this once does not move.\n");
}
