#include "replay/bisect.h"

#include "trace/base/file.h"
#include "trace/base/os/library.h"
#include "trace/base/os/temporary.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>

#define NO_BUILD SIZE_MAX

static bool is_core(const char *build)
{
    return rtr_path_has_extension(build, RTR_LIBRARY_EXTENSION);
}

static bool check_choice(rtr_trace *trace, rtr_choice_lists lists, rtr_error *error)
{
    rtr_choice choice = {0};
    bool ok = rtr_choice_parse(&choice, lists, error) && rtr_choice_resolve(&choice, trace, trace, error);
    rtr_choice_free(&choice);
    return ok;
}

static bool check_builds(rtr_trace *trace, const rtr_bisect_desc *desc, rtr_error *error)
{
    uint64_t savestate;
    if (!rtr_replay_check_trace(trace, error) ||
        !rtr_replay_find_savestate(trace, rtr_trace_last_frame(trace), &savestate, error))
        return false;
    if (savestate == rtr_trace_last_frame(trace) && savestate == rtr_trace_first_frame(trace))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: it is only a savestate, with no frame to run",
                        rtr_trace_name(trace));
    for (size_t i = 0; i < desc->build_count; i++) {
        const char *build = desc->builds[i];
        if (!rtr_file_read_head(build, &(char){0}, &(size_t){1}, error))
            return false;
        if (savestate != UINT64_MAX && !is_core(build) && !desc->replay.other_savestates)
            return rtr_fail(error, RTR_ERROR_OTHER_STATE,
                            "%s: frame %" PRIu64 " needs a savestate, which belongs to the recorded build, so to "
                            "compare builds of the game use a trace that starts at power-on",
                            rtr_trace_name(trace), savestate);
    }
    return true;
}

/* False when no other build would fare better. */
static bool note_failure(const rtr_child_result *child, rtr_trial *trial, rtr_error *error)
{
    rtr_error_code code = child->error.code;
    if (child->outcome == RTR_CHILD_INTERRUPTED)
        return rtr_fail(error, RTR_ERROR_SYSTEM, "interrupted");
    if (code == RTR_ERROR_NO_CONTENT || code == RTR_ERROR_OTHER_CONTENT || code == RTR_ERROR_OTHER_STATE) {
        *error = child->error;
        return false;
    }
    bool died = child->outcome != RTR_CHILD_FAILED;
    trial->verdict = died ? RTR_BUILD_BAD : RTR_BUILD_SKIPPED;
    rtr_buffer_put(&trial->evidence, child->output.data, child->output.size);
    rtr_buffer_printf(&trial->evidence, "%s%s\n", died ? "the replay " : "", child->error.message);
    return true;
}

static bool try_build(const rtr_trace *trace, const rtr_bisect_desc *desc, const char *build, const char *replayed,
                      rtr_trial *trial, rtr_error *error)
{
    rtr_machine_desc machine = desc->replay.machine;
    if (is_core(build))
        machine.core = build;
    else
        machine.content = build;
    rtr_replay_request request = {.compared = desc->replay.compared,
                                  .other_content = desc->replay.other_content || !is_core(build),
                                  .other_savestates = desc->replay.other_savestates,
                                  .seconds = desc->seconds};
    rtr_child_result child;
    bool ok = rtr_replay_worker_run(desc->place, replayed, &machine, &request, &child);
    for (size_t i = 0; i < child.warnings.count; i++)
        rtr_buffer_printf(&trial->evidence, "warning: %s\n", child.warnings.items[i]);
    if (!ok) {
        ok = note_failure(&child, trial, error);
    } else if (desc->judge) {
        ok = desc->judge(desc->user, replayed, &machine, trial, error);
    } else {
        const rtr_desync *desync = &rtr_replay_worker_result(&child)->desync;
        trial->verdict = desync->count ? RTR_BUILD_BAD : RTR_BUILD_GOOD;
        if (desync->count)
            rtr_desync_describe(trace, desync, &trial->evidence);
    }
    rtr_child_result_free(&child);
    return ok;
}

/* The untried build nearest the middle of those that are still in doubt. */
static size_t choose_build(const rtr_bisection *bisection)
{
    size_t middle = (bisection->suspect + bisection->first_bad - 1) / 2;
    size_t best = NO_BUILD;
    size_t best_distance = SIZE_MAX;
    for (size_t i = bisection->suspect; i < bisection->first_bad; i++) {
        size_t distance = RTR_MAX(i, middle) - RTR_MIN(i, middle);
        if (bisection->trials[i].verdict == RTR_BUILD_UNTRIED && distance < best_distance) {
            best = i;
            best_distance = distance;
        }
    }
    return best;
}

static bool search(const rtr_trace *trace, const rtr_bisect_desc *desc, const char *replayed, rtr_bisection *bisection,
                   rtr_error *error)
{
    for (size_t next = choose_build(bisection); next != NO_BUILD; next = choose_build(bisection)) {
        rtr_trial *trial = &bisection->trials[next];
        if (!try_build(trace, desc, desc->builds[next], replayed, trial, error))
            return false;
        if (desc->tried)
            desc->tried(desc->user, desc->builds[next], trial);
        if (trial->verdict == RTR_BUILD_GOOD)
            bisection->suspect = next + 1;
        if (trial->verdict == RTR_BUILD_BAD)
            bisection->first_bad = next;
    }
    return true;
}

bool rtr_bisect_run(rtr_trace *trace, const rtr_bisect_desc *desc, rtr_bisection *bisection, rtr_error *error)
{
    *bisection = (rtr_bisection){.trials = calloc(desc->build_count, sizeof(rtr_trial))};
    if (!bisection->trials)
        return rtr_fail_memory(error);
    bisection->count = bisection->first_bad = desc->build_count;
    if (!check_builds(trace, desc, error) || !check_choice(trace, desc->replay.compared, error))
        return false;
    if (!desc->judge)
        return search(trace, desc, NULL, bisection, error);
    char *folder = rtr_temporary_folder("bisect", error);
    if (!folder)
        return false;
    char *replayed = rtr_format("%s/replayed.rtr", folder);
    bool ok = replayed ? search(trace, desc, replayed, bisection, error) : rtr_fail_memory(error);
    free(replayed);
    rtr_temporary_remove(folder);
    return ok;
}

void rtr_bisection_free(rtr_bisection *bisection)
{
    for (size_t i = 0; i < bisection->count; i++)
        rtr_buffer_free(&bisection->trials[i].evidence);
    free(bisection->trials);
}
