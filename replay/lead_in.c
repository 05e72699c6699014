#include "replay/lead_in.h"

#include "replay/snapshot.h"
#include "trace/base/file.h"
#include "trace/base/os/temporary.h"
#include "trace/model/names.h"
#include "trace/read/source.h"
#include "trace/write/copy.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 32 };

bool rtr_trace_has_lead_in(rtr_trace *trace, bool *has_lead_in, rtr_error *error)
{
    uint64_t first = rtr_trace_first_frame(trace);
    uint64_t found;
    if (!rtr_trace_find_event(trace, RTR_NAME_LEAD_IN, first, &found, error))
        return false;
    *has_lead_in = found == first;
    return true;
}

/* Gives the path of a file in a new folder, or NULL. The caller removes the folder. */
static char *temporary_file(char **folder, rtr_error *error)
{
    *folder = rtr_temporary_folder("lead-in", error);
    char *path = *folder ? rtr_format("%s/lead-in.rtr", *folder) : NULL;
    if (*folder && !path)
        rtr_fail_memory(error);
    return path;
}

/* Messages must name the user's file, and not the temporary one. */
static bool take_name(rtr_trace *inputs, const rtr_trace *cut, rtr_error *error)
{
    char *name = strdup(rtr_trace_name(cut));
    if (!name)
        return rtr_fail_memory(error);
    free(inputs->name);
    inputs->name = name;
    return true;
}

static bool open_bytes(const rtr_buffer *bytes, rtr_lead_in *lead_in, rtr_error *error)
{
    char *path = temporary_file(&lead_in->folder, error);
    bool ok = path && rtr_file_write(path, RTR_REPLACE_NOTHING, bytes->data, bytes->size, error) &&
              rtr_trace_open(path, &lead_in->inputs, error);
    free(path);
    return ok;
}

bool rtr_lead_in_open(rtr_trace *trace, unsigned depth, rtr_lead_in *lead_in, rtr_error *error)
{
    *lead_in = (rtr_lead_in){0};
    bool has_lead_in;
    if (!rtr_trace_has_lead_in(trace, &has_lead_in, error))
        return false;
    if (!has_lead_in)
        return true;
    if (depth == MAX_DEPTH)
        return rtr_fail(error, RTR_ERROR_LIMIT, "%s: it is a cut of more than %d cuts", rtr_trace_name(trace),
                        MAX_DEPTH);
    uint64_t frame = rtr_trace_first_frame(trace);
    rtr_buffer bytes = {0};
    bool ok = rtr_trace_read_event(trace, RTR_NAME_LEAD_IN, frame, &frame, &bytes, error);
    if (ok && !open_bytes(&bytes, lead_in, error))
        ok = rtr_fail_in(error, "%s: the inputs that lead up to it", rtr_trace_name(trace));
    rtr_buffer_free(&bytes);
    return ok && take_name(lead_in->inputs, trace, error);
}

void rtr_lead_in_close(rtr_lead_in *lead_in)
{
    rtr_trace_close(lead_in->inputs);
    rtr_temporary_remove(lead_in->folder);
}

/* A trace that leaves memory out has no keyframe but the one that it may start from. */
bool rtr_lead_in_make(rtr_trace *trace, uint64_t frame, rtr_trace **inputs, rtr_error *error)
{
    size_t count = rtr_trace_column_count(trace);
    rtr_copy_mode *modes = calloc(count + 1, sizeof *modes);
    if (!modes)
        return rtr_fail_memory(error);
    for (rtr_column column = 0; column < count; column++) {
        const char *name = rtr_trace_column_name(trace, column);
        bool is_needed = rtr_name_is_of_input(name) || strcmp(name, RTR_NAME_KEYFRAME) == 0;
        modes[column] = is_needed ? RTR_COPY_WHOLE : RTR_COPY_NOTHING;
    }
    rtr_copy_desc desc = {.from = rtr_trace_first_frame(trace), .to = frame - 1, .modes = modes};
    bool ok = rtr_trace_copy_to_memory(trace, &desc, RTR_EFFORT_SMALL, inputs, error);
    free(modes);
    return ok;
}

bool rtr_lead_in_emit(rtr_trace *inputs, rtr_writer *writer, rtr_error *error)
{
    char *folder;
    char *path = temporary_file(&folder, error);
    rtr_buffer bytes = {0};
    bool ok = path && rtr_trace_save(inputs, path, RTR_REPLACE_NOTHING, error) &&
              rtr_file_read(path, RTR_MAX_EVENT, &bytes, error);
    if (ok) {
        rtr_column column = rtr_writer_add_events(writer, RTR_NAME_LEAD_IN);
        rtr_writer_flag(writer, column, RTR_COLUMN_ASIDE);
        rtr_writer_emit(writer, column, bytes.data, bytes.size);
    }
    rtr_buffer_free(&bytes);
    free(path);
    rtr_temporary_remove(folder);
    return ok;
}

bool rtr_lead_in_run(rtr_trace *trace, const rtr_replay_desc *desc, rtr_buffer *state, rtr_error *error)
{
    rtr_replay_desc inner = *desc;
    inner.lead_in_depth++;
    inner.compared = (rtr_choice_lists){0};
    inner.machine.warnings = (rtr_warnings){0};
    inner.keeps_waypoints = false;
    state->size = 0;
    rtr_lead_in lead_in;
    bool ok = rtr_lead_in_open(trace, desc->lead_in_depth, &lead_in, error);
    if (ok && lead_in.inputs)
        ok = rtr_snapshot_state(lead_in.inputs, &inner, rtr_trace_first_frame(trace) - 1, state, error);
    rtr_lead_in_close(&lead_in);
    return ok;
}
