#include "replay/repro.h"

#include "replay/replay.h"
#include "trace/formats/playtest/playtest.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/write/copy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool rtr_repro_find_start(rtr_trace *trace, uint64_t frame, uint64_t *start, rtr_error *error)
{
    *start = frame;
    if (!rtr_replay_check_trace(trace, &(rtr_error){0}))
        return true;
    bool ok = rtr_trace_find_event(trace, RTR_NAME_KEYFRAME, frame, start, error);
    *start = *start == UINT64_MAX ? rtr_trace_first_frame(trace) : *start;
    return ok;
}

static bool is_stripped(const rtr_trace *trace)
{
    return rtr_trace_property_is(trace, RTR_KEY_KIND, RTR_KIND_STRIPPED);
}

static bool copy(rtr_trace *trace, uint64_t from, uint64_t to, bool strip, rtr_writer *writer, rtr_error *error)
{
    const rtr_header *header = rtr_trace_header(trace);
    rtr_copy_mode *modes = calloc(header->columns.count + 1, sizeof *modes);
    if (!modes)
        return rtr_fail_memory(error);
    for (size_t i = 0; strip && i < header->columns.count; i++) {
        const rtr_column_info *info = &header->columns.items[i];
        if (info->kind == RTR_COLUMN_MEMORY)
            modes[i] = RTR_COPY_CHECK;
        else if (info->kind == RTR_COLUMN_EVENT && strcmp(info->name, RTR_NAME_STOP) != 0)
            modes[i] = RTR_COPY_NOTHING;
    }
    bool ok = rtr_trace_copy(trace, &(rtr_copy_desc){from, to, modes}, writer, error);
    rtr_writer_set_property(writer, RTR_KEY_KIND, strip || is_stripped(trace) ? RTR_KIND_STRIPPED : RTR_KIND_CUT);
    free(modes);
    return ok;
}

bool rtr_repro_cut(rtr_trace *trace, uint64_t from, uint64_t to, const rtr_buffer *state, rtr_writer *writer,
                   rtr_error *error)
{
    bool later = from > rtr_trace_first_frame(trace);
    if (later && is_stripped(trace))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: a stripped trace has no savestates, so only its end can be cut",
                        rtr_trace_name(trace));
    if (state)
        rtr_writer_emit(writer, rtr_writer_add_events(writer, RTR_NAME_KEYFRAME), state->data, state->size);
    bool ok = (!later || rtr_playtest_carry_meta(trace, writer, error)) && copy(trace, from, to, false, writer, error);
    if (later && rtr_trace_property(trace, RTR_KEY_START))
        rtr_writer_set_property(writer, RTR_KEY_START, RTR_START_KEYFRAME);
    return ok;
}

bool rtr_repro_strip(rtr_trace *trace, uint64_t to, rtr_writer *writer, rtr_error *error)
{
    uint64_t load;
    if (!rtr_replay_check_trace(trace, error) || !rtr_trace_find_event(trace, RTR_NAME_LOAD, to, &load, error))
        return false;
    if (rtr_trace_property_is(trace, RTR_KEY_START, RTR_START_KEYFRAME))
        load = rtr_trace_first_frame(trace);
    if (load != UINT64_MAX)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "%s: it cannot be stripped: frame %" PRIu64 " needs a savestate, which holds game memory",
                        rtr_trace_name(trace), load);
    return copy(trace, rtr_trace_first_frame(trace), to, true, writer, error);
}
