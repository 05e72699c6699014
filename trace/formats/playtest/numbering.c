/* A recording shows a state load only by its frame numbers: they go on from that of the frame on which the state was
 * saved, or begin again for a state from elsewhere. This finds the numbers that an import turns back into a trace's
 * loads. */
#include "trace/formats/playtest/recording.h"
#include "trace/read/inspect.h"
#include "trace/read/restarts.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct numbering {
    const rtr_trace *trace;
    rtr_restarts restarts;
    rtr_playtest_timelines *timelines;
    rtr_playtest_timelines ancestry; /* the frames that lead up to the present */
} numbering;

static bool refuse(const numbering *self, uint64_t frame, const char *what, rtr_error *error)
{
    uint64_t last_restart = self->restarts.items[self->restarts.count - 1].frame;
    return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                    "%s: frame %" PRIu64 " %s, which a recording cannot hold, so achievements would give other "
                    "results on it; a cut of frames %" PRIu64 " to %" PRIu64 ", or of %" PRIu64 " to %" PRIu64
                    ", can be exported",
                    rtr_trace_name(self->trace), frame, what, rtr_trace_first_frame(self->trace), frame - 1,
                    last_restart, rtr_trace_last_frame(self->trace));
}

/* False if an earlier load has undone that frame. */
static bool go_back(rtr_playtest_timelines *ancestry, uint64_t saved, uint64_t *next_number)
{
    while (ancestry->count && ancestry->items[ancestry->count - 1].first_frame > saved)
        ancestry->count--;
    if (!ancestry->count)
        return false;
    rtr_playtest_timeline *parent = &ancestry->items[ancestry->count - 1];
    if (saved - parent->first_frame >= parent->length)
        return false;
    parent->length = saved - parent->first_frame + 1;
    *next_number = parent->recorded_first + parent->length;
    return true;
}

static bool follow_restart(numbering *self, const rtr_restart *restart, rtr_error *error)
{
    if (restart->resets)
        return refuse(self, restart->frame, "resets the console", error);
    /* A state that was saved just now changes nothing. */
    if (restart->knows_state && restart->saved_frame + 1 == restart->frame)
        return true;
    rtr_playtest_timeline *ended = &self->timelines->items[self->timelines->count - 1];
    ended->length = restart->frame - ended->first_frame;
    if (!RTR_ARRAY_PUSH(self->ancestry, *ended))
        return rtr_fail_memory(error);
    uint64_t first = rtr_trace_first_frame(self->trace);
    rtr_playtest_timeline next = {.first_frame = restart->frame,
                                  .recorded_first = first,
                                  .length = rtr_trace_last_frame(self->trace) + 1 - restart->frame};
    if (!restart->knows_state || restart->saved_frame < first)
        self->ancestry.count = 0;
    else if (!go_back(&self->ancestry, restart->saved_frame, &next.recorded_first))
        return refuse(self, restart->frame, "loads a state from play that an earlier load undid", error);
    return RTR_ARRAY_PUSH(*self->timelines, next) || rtr_fail_memory(error);
}

bool rtr_playtest_number_frames(rtr_trace *trace, rtr_playtest_timelines *timelines, rtr_error *error)
{
    if (!rtr_playtest_list_timelines(trace, timelines, error))
        return false;
    uint64_t first = rtr_trace_first_frame(trace);
    uint64_t last = rtr_trace_last_frame(trace);
    if (rtr_trace_property(trace, RTR_PLAYTEST_KEY_LOADS) || first >= last)
        return true;
    numbering self = {.trace = trace, .timelines = timelines};
    bool ok = rtr_trace_list_restarts(trace, first + 1, last, &self.restarts, error);
    for (size_t i = 0; ok && i < self.restarts.count; i++)
        ok = follow_restart(&self, &self.restarts.items[i], error);
    free(self.restarts.items);
    free(self.ancestry.items);
    return ok;
}
