#include "replay/lead_in.h"

#include "replay/snapshot.h"
#include "trace/base/file.h"
#include "trace/base/os/temporary.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/write/copy.h"

#include <stdlib.h>
#include <string.h>

/* The lead-in of a cut of a cut holds the earlier one. */
enum { MAX_DEPTH = 32 };

bool rtr_column_is_input(const char *name)
{
    static const char *const names[] = {RTR_NAME_RESET, RTR_NAME_DISC, RTR_NAME_SAVED,    RTR_NAME_POKE,
                                        RTR_NAME_SAVE,  RTR_NAME_LOAD, RTR_NAME_SETTINGS, RTR_NAME_LEAD_IN};
    for (size_t i = 0; i < RTR_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return strncmp(name, "pad.", strlen("pad.")) == 0;
}

/* A trace that leaves memory out has no keyframe but the one that it may start from. */
static bool copy_inputs(rtr_trace *trace, uint64_t frame, rtr_trace **inputs, rtr_error *error)
{
    size_t count = rtr_trace_column_count(trace);
    rtr_copy_mode *modes = calloc(count + 1, sizeof *modes);
    if (!modes)
        return rtr_fail_memory(error);
    for (rtr_column column = 0; column < count; column++) {
        const char *name = rtr_trace_column_name(trace, column);
        bool is_needed = rtr_column_is_input(name) || strcmp(name, RTR_NAME_KEYFRAME) == 0;
        modes[column] = is_needed ? RTR_COPY_WHOLE : RTR_COPY_NOTHING;
    }
    rtr_copy_desc desc = {.from = rtr_trace_first_frame(trace), .to = frame, .modes = modes};
    bool ok = rtr_trace_copy_to_memory(trace, &desc, RTR_EFFORT_SMALL, inputs, error);
    free(modes);
    return ok;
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

bool rtr_lead_in_make(rtr_trace *trace, uint64_t frame, rtr_buffer *lead_in, rtr_error *error)
{
    rtr_trace *inputs;
    if (!copy_inputs(trace, frame, &inputs, error))
        return false;
    char *folder;
    char *path = temporary_file(&folder, error);
    bool ok = path && rtr_trace_save(inputs, path, RTR_REPLACE_NOTHING, error) &&
              rtr_file_read(path, RTR_MAX_EVENT, lead_in, error);
    free(path);
    rtr_temporary_remove(folder);
    rtr_trace_close(inputs);
    return ok;
}

static bool run_file(const rtr_buffer *lead_in, const rtr_replay_desc *desc, uint64_t frame, rtr_buffer *state,
                     rtr_error *error)
{
    char *folder;
    char *path = temporary_file(&folder, error);
    rtr_trace *inputs = NULL;
    bool ok = path && rtr_file_write(path, RTR_REPLACE_NOTHING, lead_in->data, lead_in->size, error) &&
              rtr_trace_open(path, &inputs, error) && rtr_snapshot_state(inputs, desc, frame, state, error);
    rtr_trace_close(inputs);
    free(path);
    rtr_temporary_remove(folder);
    return ok;
}

bool rtr_lead_in_run(rtr_trace *trace, const rtr_replay_desc *desc, rtr_buffer *state, rtr_error *error)
{
    uint64_t first = rtr_trace_first_frame(trace);
    uint64_t found;
    state->size = 0;
    if (!rtr_trace_find_event(trace, RTR_NAME_LEAD_IN, first, &found, error))
        return false;
    if (found != first)
        return true;
    if (desc->lead_in_depth == MAX_DEPTH)
        return rtr_fail(error, RTR_ERROR_LIMIT, "it is a cut of more than %d cuts", MAX_DEPTH);
    rtr_replay_desc inner = *desc;
    inner.lead_in_depth++;
    inner.compared = (rtr_choice_lists){0};
    inner.machine.warnings = (rtr_warnings){0};
    rtr_buffer lead_in = {0};
    bool ok = rtr_trace_read_event(trace, RTR_NAME_LEAD_IN, first, &found, &lead_in, error) &&
              run_file(&lead_in, &inner, first, state, error);
    rtr_buffer_free(&lead_in);
    if (!ok && !desc->lead_in_depth)
        rtr_fail_in(error, "%s: the inputs that lead up to it", rtr_trace_name(trace));
    return ok;
}
