#include "replay/debug/gdb/monitor.h"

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

/* What follows the word, or NULL if the command is another. */
static const char *argument_of(const char *command, const char *word)
{
    size_t length = strlen(word);
    if (strncmp(command, word, length) != 0 || (command[length] && command[length] != ' '))
        return NULL;
    return command + length + strspn(command + length, " ");
}

bool rtr_gdb_monitor(const rtr_trace *trace, rtr_instant place, const char *command, rtr_buffer *text,
                     rtr_motion *motion)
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
        rtr_buffer_printf(text, "monitor frame        says where you are\n"
                                "monitor frame WHEN   goes to the last instruction of a frame, by number or marker\n"
                                "monitor start        goes to the first instruction\n"
                                "monitor end          goes to the last\n"
                                "monitor markers      lists the markers\n");
    }
    return false;
}

void rtr_gdb_report_arrival(rtr_instant place, rtr_buffer *text)
{
    put_place(place, text);
    rtr_buffer_printf(text, "GDB shows the old place until you type stepi, which this once does not move.\n");
}
