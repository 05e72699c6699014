/* The worker that answers one trial after another. */
#include "tools/checks/assertions/check.h"
#include "tools/checks/shrink/shrink.h"
#include "tools/checks/shrink/trial.h"
#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/formats/open.h"

#include <stdlib.h>
#include <string.h>

bool trial_tests_read(const char *path, rtr_warnings warnings, trial_tests *tests, rtr_error *error)
{
    *tests = (trial_tests){.file = {.path = path, .has_other_trace = true}};
    return !path || (rtr_file_read(path, LARGEST_FILE, &tests->file.text, error) &&
                     test_file_parse(&tests->file, &tests->sets, warnings, error));
}

void trial_tests_free(trial_tests *tests)
{
    rtr_buffer_free(&tests->file.text);
    test_file_free(&tests->file);
    known_sets_free(&tests->sets);
}

/* Leaves out when it happened, as in "jammed at $061F on cycle 5400042". */
static uint64_t hash_stop(const rtr_machine *machine)
{
    const char *reason = machine->stop_reason;
    const char *time = strstr(reason, " on cycle ");
    return rtr_hash_more(machine->status, reason, time ? (size_t)(time - reason) : strlen(reason));
}

void trial_note_ending(const trial_bench *bench, trial_answer *answer)
{
    const rtr_machine *machine = rtr_session_machine(bench->stage.session);
    answer->length = bench->plan.count;
    if (machine->status == RTR_MACHINE_RUNNING)
        return;
    answer->length = answer->needed = rtr_stage_frames_done(&bench->stage);
    answer->stop = hash_stop(machine);
    answer->fails = answer->goal.is_fault && machine->status == RTR_MACHINE_FAULTED;
}

/* A plan that lacks a frame which the test names is not worth running. */
static bool find_frames(const trial_bench *bench, trial_goal goal, bool *has_all, rtr_slice *frames, rtr_error *error)
{
    const test_case *test = &bench->tests.file.tests.items[goal.test];
    rtr_trace *outline;
    if (!rtr_plan_outline(&bench->plan, bench->stage.trace, &outline, error))
        return false;
    *has_all = test_find_frames(test, &test->claims.items[goal.claim], outline, frames);
    for (size_t i = 0; i < test->claims.count; i++)
        *has_all &= test_find_frames(test, &test->claims.items[i], outline, &(rtr_slice){0});
    rtr_trace_close(outline);
    return true;
}

static bool run_trial(trial_bench *bench, trial_kind kind, trial_answer *answer, rtr_buffer *text, rtr_error *error)
{
    if (kind != TRIAL_QUICK)
        return trial_run_whole(bench, kind, answer, text, error);
    rtr_slice frames = {0, UINT64_MAX};
    bool has_all = true;
    if (!answer->goal.is_fault && !find_frames(bench, answer->goal, &has_all, &frames, error))
        return false;
    return !has_all || trial_run_quick(bench, frames, answer, error);
}

static bool answer_question(trial_bench *bench, const rtr_buffer *message, rtr_error *error)
{
    trial_question question;
    memcpy(&question, message->data, sizeof question);
    size_t size = message->size - sizeof question;
    if (!RTR_ARRAY_RESERVE(bench->plan, size / sizeof(rtr_plan_frame)))
        return rtr_fail_memory(error);
    bench->plan.count = size / sizeof(rtr_plan_frame);
    memcpy(bench->plan.items, message->data + sizeof question, size);

    trial_answer answer = {.goal = question.goal};
    rtr_buffer reply = {0};
    rtr_buffer_put(&reply, &answer, sizeof answer);
    bool ok = run_trial(bench, question.kind, &answer, &reply, error) && rtr_buffer_check(&reply, error);
    if (ok) {
        memcpy(reply.data, &answer, sizeof answer);
        rtr_worker_answer(reply.data, reply.size);
    }
    rtr_buffer_free(&reply);
    return ok;
}

static const char *argument(const rtr_work *work, int index)
{
    return *work->arguments[index] ? work->arguments[index] : NULL;
}

static void set_up(trial_bench *bench, const rtr_work *work, rtr_option *options)
{
    const trial_request *request = (const void *)work->request.data;
    rtr_machine_desc machine = {.content = argument(work, TRIAL_CONTENT),
                                .core = argument(work, TRIAL_CORE),
                                .system_dir = argument(work, TRIAL_SYSTEM_DIR),
                                .options = options,
                                .warnings = work->warnings};
    for (int i = TRIAL_FIRST_OPTION; i + 1 < work->argument_count; i += 2)
        options[machine.option_count++] = (rtr_option){work->arguments[i], work->arguments[i + 1]};
    bench->stage.desc = (rtr_replay_desc){
        .machine = machine, .other_content = request->other_content, .other_savestates = request->other_savestates};
    bench->suite = (test_suite){.only = argument(work, TRIAL_ONLY),
                                .trace = argument(work, TRIAL_TRACE),
                                .symbols = argument(work, TRIAL_SYMBOLS),
                                .trace_content = machine.content,
                                .trace_core = machine.core,
                                .trace_system_dir = machine.system_dir,
                                .assume_zero = request->assume_zero};
    bench->output = argument(work, TRIAL_OUTPUT);
}

static bool serve(rtr_work *work, rtr_error *error)
{
    if (work->argument_count < TRIAL_FIRST_OPTION || work->request.size != sizeof(trial_request))
        return rtr_fail(error, RTR_ERROR_INVALID, "the shrink worker was not given a request");
    rtr_option *options = calloc((size_t)work->argument_count, sizeof *options);
    if (!options)
        return rtr_fail_memory(error);
    trial_bench bench = {0};
    set_up(&bench, work, options);
    rtr_warnings already_given = {0};
    bool ok = trial_tests_read(argument(work, TRIAL_TEST), already_given, &bench.tests, error) &&
              rtr_named_open(argument(work, TRIAL_STORE), bench.suite.trace, already_given, &bench.stage.trace, error);
    rtr_buffer question = {0};
    while (ok && rtr_worker_receive(&question))
        ok = answer_question(&bench, &question, error);
    rtr_buffer_free(&question);
    trial_memory_free(bench.memory);
    free(bench.plan.items);
    rtr_stage_close(&bench.stage);
    rtr_trace_close(bench.stage.trace);
    trial_tests_free(&bench.tests);
    free(options);
    return ok;
}

const rtr_worker shrink_worker = {"shrink", serve};
