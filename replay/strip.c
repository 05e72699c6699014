#include "replay/hidden_path.h"
#include "replay/repro.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/write/copy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static rtr_copy_mode choose_mode(const rtr_column_info *info)
{
    const char *suffix = strrchr(info->name, '.');
    bool is_running_hash = suffix && strcmp(suffix, RTR_RUNNING_SUFFIX) == 0;
    if (info->kind == RTR_COLUMN_SIGNAL || is_running_hash || strcmp(info->name, RTR_NAME_STOP) == 0)
        return RTR_COPY_WHOLE;
    return info->flags & RTR_COLUMN_ASIDE ? RTR_COPY_NOTHING : RTR_COPY_CHECK;
}

static bool copy_checks(rtr_trace *trace, uint64_t to, rtr_writer *writer, rtr_error *error)
{
    const rtr_header *header = rtr_trace_header(trace);
    rtr_copy_mode *modes = calloc(header->columns.count + 1, sizeof *modes);
    if (!modes)
        return rtr_fail_memory(error);
    for (size_t i = 0; i < header->columns.count; i++)
        modes[i] = choose_mode(&header->columns.items[i]);
    bool ok = rtr_trace_copy(trace, &(rtr_copy_desc){header->first_frame, to, modes}, writer, error);
    free(modes);
    return ok;
}

static void hide_paths(const rtr_trace *trace, rtr_writer *writer, rtr_warnings warnings)
{
    const rtr_header *header = rtr_trace_header(trace);
    size_t prefix = strlen(RTR_KEY_OPTION_PREFIX);
    for (size_t i = 0; i < header->properties.count; i++) {
        rtr_property property = header->properties.items[i];
        if (strncmp(property.key, RTR_KEY_OPTION_PREFIX, prefix) != 0 || !rtr_hidden_path_is_needed(property.value))
            continue;
        char hidden[RTR_HIDDEN_PATH_TEXT];
        rtr_hidden_path_make(property.value, hidden);
        rtr_writer_set_property(writer, property.key, hidden);
        rtr_warn(warnings,
                 "the option '%s' names folders, so only its hash is kept; a replay needs the content in folders of "
                 "the same names, or that option again",
                 property.key + prefix);
    }
}

bool rtr_repro_strip(rtr_trace *trace, uint64_t to, rtr_warnings warnings, rtr_trace **stripped, rtr_error *error)
{
    uint64_t load;
    if (!rtr_replay_check_trace(trace, error) || !rtr_replay_find_savestate(trace, to, &load, error))
        return false;
    if (load != UINT64_MAX)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "%s: it cannot be stripped: frame %" PRIu64 " needs a savestate, which holds game memory",
                        rtr_trace_name(trace), load);
    if (rtr_trace_is_unfinished(trace) && !rtr_trace_note_unfinished(trace, error))
        return false;
    rtr_writer *writer;
    if (!rtr_writer_create_memory(rtr_trace_name(trace), RTR_EFFORT_SMALL, &writer, error))
        return false;
    if (!copy_checks(trace, to, writer, error)) {
        rtr_writer_abandon(writer);
        return false;
    }
    rtr_writer_set_property(writer, RTR_KEY_KIND, RTR_KIND_STRIPPED);
    hide_paths(trace, writer, warnings);
    return rtr_writer_finish_memory(writer, stripped, error);
}
