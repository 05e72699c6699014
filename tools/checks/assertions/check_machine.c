/* Where a test's trace comes from, and how its machine ended. */
#include "replay/rerecord.h"
#include "tools/checks/assertions/check.h"
#include "trace/formats/open.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <string.h>

rtr_machine_desc check_machine_desc(const checker *check)
{
    const setup *own = &check->test->setup;
    return (rtr_machine_desc){.content = own->content,
                              .core = own->core,
                              .system_dir = own->system_dir,
                              .options = own->options,
                              .option_count = own->option_count,
                              .warnings = check->warnings};
}

/* A run of known length may take as long as it needs, unless it is stuck. */
static bool extend_time_limit(void *user, uint64_t done, uint64_t total)
{
    (void)user;
    (void)done;
    if (total)
        rtr_worker_report_progress();
    return true;
}

rtr_progress check_progress(const checker *check)
{
    return (rtr_progress){.report = check->suite->seconds ? NULL : extend_time_limit};
}

static bool claims_absence(const test_case *test)
{
    for (size_t i = 0; i < test->claims.count; i++)
        if (test->claims.items[i].scope == SCOPE_NEVER)
            return true;
    return test_claims(test, CLAIM_NO_OTHER);
}

static bool record_inputs(checker *check, const rtr_record_desc *desc, rtr_effort effort, rtr_ending *ending)
{
    rtr_trace *inputs;
    if (!rtr_named_open(check->suite->store, check->test->setup.inputs, check->warnings, &inputs, &check->error))
        return false;
    bool ok = rtr_rerecord_trace(inputs, desc, effort, &check->trace, ending, &check->error);
    rtr_trace_close(inputs);
    return ok;
}

const char *check_symbols_path(const checker *check)
{
    return check->suite->symbols ? check->suite->symbols : check->test->setup.symbols;
}

static bool record(checker *check)
{
    const setup *own = &check->test->setup;
    rtr_record_desc desc = {.machine = check_machine_desc(check),
                            .script = own->script,
                            .symbols = check_symbols_path(check),
                            .save = own->save,
                            .state = own->state,
                            .frames = own->frames,
                            .progress = check_progress(check)};
    rtr_effort effort = check->suite->update ? RTR_EFFORT_SMALL : RTR_EFFORT_QUICK;
    rtr_ending ending;
    bool ok = own->inputs ? record_inputs(check, &desc, effort, &ending)
                          : rtr_record_trace(&desc, effort, &check->trace, &ending, &check->error);
    if (!ok)
        return false;
    /* `frames` alone is only a limit, unless something is said not to happen in them. */
    check->stops_early = ending.early && (own->script || own->inputs || claims_absence(check->test));
    return true;
}

/* A player may load a state and go on after a stop, so a fault counts even if it is not the last. */
static bool read_stop(checker *check)
{
    rtr_trace *trace = check->trace;
    for (uint64_t frame = rtr_trace_last_frame(trace);; frame = check->stop_frame - 1) {
        uint64_t found;
        if (!rtr_trace_find_event(trace, RTR_NAME_STOP, frame, &found, &check->error))
            return false;
        if (found == UINT64_MAX)
            return true;
        if (!rtr_trace_read_event(trace, RTR_NAME_STOP, found, &check->stop_frame, &check->stop_text, &check->error))
            return false;
        bool exits =
            check->stop_text.size >= strlen("exit") && memcmp(check->stop_text.data, "exit", strlen("exit")) == 0;
        check->status = exits ? RTR_MACHINE_EXITED : RTR_MACHINE_FAULTED;
        if (!exits || found == rtr_trace_first_frame(trace))
            return true;
    }
}

bool check_open_trace(checker *check)
{
    const test_suite *suite = check->suite;
    check->trace = suite->open_trace;
    if (check->trace)
        return read_stop(check);
    const char *name = suite->trace ? suite->trace : check->test->setup.trace;
    if (name ? rtr_named_open(suite->store, name, check->warnings, &check->trace, &check->error) : record(check))
        return read_stop(check);
    check->trace = NULL;
    return false;
}

static void put_stop(const checker *check, rtr_buffer *text)
{
    rtr_buffer_printf(text, check->status == RTR_MACHINE_EXITED ? "exited at " : "faulted at ");
    put_frames(check, (rtr_slice){check->stop_frame, check->stop_frame}, text);
    rtr_buffer_printf(text, ", with ");
    put_quoted((const char *)check->stop_text.data, check->stop_text.size, text);
}

void check_ending(checker *check)
{
    const test_case *test = check->test;
    bool faulted = check->status == RTR_MACHINE_FAULTED;
    check->is_broken = faulted || check->stops_early;
    for (const claim *each = test->claims.items; each != RTR_ARRAY_END(test->claims); each++)
        if (each->kind == CLAIM_STOP && each->detail == (int)check->status)
            check->is_broken = false;
    if (!check->is_broken)
        return;
    rtr_buffer text = {0};
    rtr_buffer_printf(&text, "the machine ");
    put_stop(check, &text);
    const char *source = test->setup.inputs ? "inputs" : "script";
    if (!faulted)
        rtr_buffer_printf(&text, ", before the end of its %s", test->setup.frames ? "frames" : source);
    rtr_buffer_printf(&text, "\nif that is meant, assert `machine %s`", faulted ? "faults" : "exits");
    test_result_fail(check->result, TEST_FAILED, test->line, text.failed ? "the machine stopped" : (char *)text.data);
    rtr_buffer_free(&text);
}

bool check_stop(checker *check)
{
    const claim *own = check->claim;
    rtr_column column;
    if (!rtr_trace_find_column(check->trace, RTR_NAME_STOP, &column))
        return rtr_fail(&check->error, RTR_ERROR_UNRECORDED, "%s does not say how its machine ended",
                        rtr_trace_name(check->trace));
    /* A slice may leave the stop out, but the test still has to own up to it. */
    bool is_in_time = !own->from || (check->stop_frame >= check->frames.from && check->stop_frame <= check->frames.to);
    if (own->detail == (int)check->status && is_in_time)
        return true;
    check->witness.way = check->status;
    put_expectation(check, own->detail == RTR_MACHINE_EXITED ? "exit" : "fault");
    rtr_buffer_printf(&check->failure, ", but it ");
    if (check->status == RTR_MACHINE_RUNNING)
        rtr_buffer_printf(&check->failure, "was still running");
    else
        put_stop(check, &check->failure);
    rtr_buffer_printf(&check->failure, "\n");
    return true;
}
