#include "engine/consoles.h"
#include "replay/hidden_path.h"
#include "replay/lead_in.h"
#include "replay/repro.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/write/copy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static rtr_copy_mode choose_mode(const rtr_trace *trace, rtr_column column)
{
    const rtr_column_info *info = &rtr_trace_header(trace)->columns.items[column];
    const char *suffix = strrchr(info->name, '.');
    bool is_running_hash = suffix && strcmp(suffix, RTR_RUNNING_SUFFIX) == 0;
    bool is_input = info->kind == RTR_COLUMN_EVENT && rtr_name_is_of_input(info->name);
    if (info->kind == RTR_COLUMN_MEMORY)
        return RTR_COPY_CHECK;
    /* A lead-in is stripped by itself. */
    if (is_input && (!rtr_trace_column_bytes(trace, column) || strcmp(info->name, RTR_NAME_LEAD_IN) == 0))
        return RTR_COPY_NOTHING;
    if (info->kind == RTR_COLUMN_SIGNAL || is_running_hash || is_input || strcmp(info->name, RTR_NAME_STOP) == 0)
        return RTR_COPY_WHOLE;
    return info->flags & RTR_COLUMN_ASIDE ? RTR_COPY_NOTHING : RTR_COPY_CHECK;
}

static bool copy_checks(rtr_trace *trace, uint64_t to, const rtr_ranges *kept, rtr_writer *writer, rtr_error *error)
{
    const rtr_header *header = rtr_trace_header(trace);
    rtr_copy_mode *modes = calloc(header->columns.count + 1, sizeof *modes);
    if (!modes)
        return rtr_fail_memory(error);
    for (size_t i = 0; i < header->columns.count; i++)
        modes[i] = choose_mode(trace, (rtr_column)i);
    bool ok = rtr_trace_copy(trace, &(rtr_copy_desc){header->first_frame, to, modes, kept}, writer, error);
    free(modes);
    return ok;
}

/* So that a replay can take them again. */
static bool note_shots(rtr_trace *trace, uint64_t to, rtr_writer *writer, rtr_error *error)
{
    rtr_column column;
    if (!rtr_trace_find_column(trace, RTR_NAME_SCREENSHOT, &column))
        return true;
    rtr_lookahead shots;
    rtr_buffer frames = {0};
    bool ok = rtr_lookahead_open(&shots, trace, column, 0, error);
    for (uint64_t frame; ok && (frame = rtr_lookahead_time(&shots)) <= to;) {
        rtr_buffer_printf(&frames, "%s%" PRIu64, frames.size ? "," : "", frame);
        ok = rtr_lookahead_reach(&shots, frame, error);
    }
    ok = ok && rtr_buffer_check(&frames, error);
    if (ok && frames.size)
        rtr_writer_set_property(writer, RTR_KEY_SHOTS, (const char *)frames.data);
    rtr_buffer_free(&frames);
    rtr_cursor_close(shots.cursor);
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

/* The state that a run starts from is one of its inputs. It is kept unless the game's own code would go with it. */
static bool check_savestates(rtr_trace *trace, uint64_t to, rtr_warnings warnings, rtr_error *error)
{
    const char *name = rtr_trace_name(trace);
    uint64_t load;
    if (!rtr_replay_find_savestate(trace, to, &load, error))
        return false;
    if (load == UINT64_MAX)
        return true;
    if (load == rtr_trace_first_frame(trace) && rtr_trace_property_is(trace, RTR_KEY_START, RTR_START_KEYFRAME))
        return rtr_fail(
            error, RTR_ERROR_UNSUPPORTED,
            "%s: it cannot be stripped: it begins with a savestate, which holds game memory; strip the same "
            "frames of the run that it came from",
            name);
    if (load || !rtr_trace_property(trace, RTR_KEY_START_STATE))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "%s: it cannot be stripped: frame %" PRIu64 " needs a savestate, which holds game memory", name,
                        load);
    const rtr_console *console = rtr_console_named(rtr_trace_console(trace));
    if (!console || !(console->traits & RTR_CONSOLE_CARTRIDGE))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "%s: it cannot be stripped: it needs the savestate that it starts from, which on this machine "
                        "holds the program itself; a run from a save can be",
                        name);
    rtr_warn(warnings, "%s starts from a savestate, which is kept: it holds the game's RAM, but not its ROM", name);
    return true;
}

typedef struct stripping {
    uint64_t to;
    const rtr_ranges *kept;
    rtr_warnings warnings;
    unsigned depth; /* how many lead-ins the trace lies inside */
} stripping;

static bool strip(rtr_trace *trace, stripping job, rtr_trace **stripped, rtr_error *error);

/* It has the options and the start of the run that was cut, so it gives the warnings about those. */
static bool strip_lead_in(rtr_trace *trace, stripping *job, rtr_writer *writer, rtr_error *error)
{
    rtr_lead_in lead_in;
    rtr_trace *stripped = NULL;
    bool ok = rtr_lead_in_open(trace, job->depth, &lead_in, error);
    if (ok && lead_in.inputs) {
        stripping inner = {rtr_trace_last_frame(lead_in.inputs), NULL, job->warnings, job->depth + 1};
        job->warnings = (rtr_warnings){0};
        ok = strip(lead_in.inputs, inner, &stripped, error) && rtr_lead_in_emit(stripped, writer, error);
    }
    rtr_trace_close(stripped);
    rtr_lead_in_close(&lead_in);
    return ok;
}

static bool strip(rtr_trace *trace, stripping job, rtr_trace **stripped, rtr_error *error)
{
    /* An import has nothing to replay, so it is of use only for the memory that is kept. */
    bool is_import = !rtr_replay_check_trace(trace, error);
    if (is_import ? !job.kept : !check_savestates(trace, job.to, job.warnings, error))
        return false;
    if (rtr_trace_is_unfinished(trace) && !rtr_trace_note_unfinished(trace, error))
        return false;
    rtr_writer *writer;
    if (!rtr_writer_create_memory(rtr_trace_name(trace), RTR_EFFORT_SMALL, &writer, error))
        return false;
    if (!strip_lead_in(trace, &job, writer, error) || !copy_checks(trace, job.to, job.kept, writer, error) ||
        !note_shots(trace, job.to, writer, error)) {
        rtr_writer_abandon(writer);
        return false;
    }
    if (rtr_trace_property(trace, RTR_KEY_START_SAVE))
        rtr_warn(job.warnings, "%s starts from a save, which is kept", rtr_trace_name(trace));
    rtr_writer_set_property(writer, RTR_KEY_KIND, RTR_KIND_STRIPPED);
    hide_paths(trace, writer, job.warnings);
    return rtr_writer_finish_memory(writer, stripped, error);
}

bool rtr_repro_strip(rtr_trace *trace, uint64_t to, const rtr_ranges *kept, rtr_warnings warnings, rtr_trace **stripped,
                     rtr_error *error)
{
    return strip(trace, (stripping){to, kept, warnings, 0}, stripped, error);
}
