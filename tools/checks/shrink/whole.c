/* Trials that record a plan from its start, and judge it just as `test` would. */
#include "tools/checks/assertions/check.h"
#include "tools/checks/shrink/trial.h"
#include "trace/base/hash.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <string.h>

typedef struct whole_run {
    trial_bench *bench;
    trial_answer *answer;
    rtr_trace *trace;
    bool has_faulted;
    char reason[sizeof((rtr_machine *)0)->stop_reason];
} whole_run;

static bool record(whole_run *run, rtr_effort effort, rtr_error *error)
{
    rtr_stage *stage = &run->bench->stage;
    const rtr_plan *plan = &run->bench->plan;
    rtr_writer *writer;
    if (!rtr_writer_create_memory(rtr_trace_name(stage->trace), effort, &writer, error))
        return false;
    if (!rtr_stage_begin(stage, writer, error) || !rtr_stage_play(stage, plan, plan->count, error) ||
        !rtr_stage_attach(stage, NULL, error)) {
        rtr_stage_close(stage);
        rtr_writer_abandon(writer);
        return false;
    }
    trial_note_ending(run->bench, run->answer);
    run->answer->frames_run = run->answer->length;
    const rtr_machine *machine = rtr_session_machine(stage->session);
    run->has_faulted = machine->status == RTR_MACHINE_FAULTED;
    memcpy(run->reason, machine->stop_reason, sizeof run->reason);
    return rtr_writer_finish_memory(writer, &run->trace, error);
}

static test_result judge(const whole_run *run, size_t index)
{
    test_result result = {.test = &run->bench->tests.file.tests.items[index]};
    /* A picture may take a replay, and a libretro core holds one session at a time. */
    if (test_claims(result.test, CLAIM_SCREENSHOT))
        rtr_stage_close(&run->bench->stage);
    test_suite suite = run->bench->suite;
    suite.open_trace = run->trace;
    test_run(&suite, &result);
    return result;
}

/* NULL for a failure of the run as a whole. */
static const claim *claim_of(const test_result *result, const test_failure *failure)
{
    for (const claim *each = result->test->claims.items; each != RTR_ARRAY_END(result->test->claims); each++)
        if (each->line == failure->line)
            return each;
    return NULL;
}

static const test_failure *find_unjudged(const test_result *result)
{
    for (const test_failure *each = result->failures.items; each != RTR_ARRAY_END(result->failures); each++)
        if (each->verdict != TEST_FAILED || (claim_of(result, each) && !each->witness.is_judged))
            return each;
    return NULL;
}

static bool precedes_stop(const whole_run *run, test_witness witness)
{
    return witness.has_frame && witness.frame < rtr_trace_last_frame(run->trace);
}

static void take_failure(whole_run *run, const test_result *result, const test_failure *failure, rtr_buffer *text)
{
    trial_answer *answer = run->answer;
    uint64_t first = rtr_trace_first_run_frame(run->bench->stage.trace);
    answer->fails = true;
    answer->witness = failure->witness;
    answer->needed = answer->length;
    if (precedes_stop(run, failure->witness)) {
        answer->needed = (size_t)(RTR_MAX(failure->witness.frame, first) - first + 1);
        answer->stop = 0;
    }
    for (const test_failure *each = result->failures.items; each != RTR_ARRAY_END(result->failures); each++)
        if (claim_of(result, each))
            answer->failing_lines = rtr_hash_more(answer->failing_lines, &each->line, sizeof each->line);
    rtr_buffer_printf(text, "%s:%zu: %s\n", result->test->file->path, failure->line, failure->message);
}

static void judge_goal(whole_run *run, rtr_buffer *text)
{
    trial_goal goal = run->answer->goal;
    if (goal.is_fault) {
        rtr_buffer_printf(text, "the machine faults at frame %" PRIu64 ": %s\n", rtr_trace_last_frame(run->trace),
                          run->reason);
        return;
    }
    test_result result = judge(run, goal.test);
    for (const test_failure *each = result.failures.items; each != RTR_ARRAY_END(result.failures); each++)
        if (claim_of(&result, each) == &result.test->claims.items[goal.claim] && !find_unjudged(&result))
            take_failure(run, &result, each, text);
    test_result_free(&result);
}

/* Its first assertion that fails, or else a fault that it does not allow. After a fault, only what came before counts.
 * False, with the reason, when the test offers neither. */
static bool choose_in_test(whole_run *run, const test_result *result, rtr_error *error)
{
    const char *path = result->test->file->path;
    trial_goal *goal = &run->answer->goal;
    const test_failure *unjudged = find_unjudged(result);
    bool is_broken = false;
    for (const test_failure *each = result->failures.items; each != RTR_ARRAY_END(result->failures); each++) {
        const claim *own = claim_of(result, each);
        is_broken |= !own && run->has_faulted && each->verdict == TEST_FAILED;
        if (!own || unjudged || (is_broken && !precedes_stop(run, each->witness)))
            continue;
        if (own->kind != CLAIM_GOLDEN) {
            goal->claim = (size_t)(own - result->test->claims.items);
            return true;
        }
        rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                 "%s:%zu: any shorter run differs from a golden trace too; assert what it is that goes wrong", path,
                 own->line);
    }
    if (unjudged)
        rtr_fail(error, RTR_ERROR_INVALID, "%s:%zu: %s", path, unjudged->line, unjudged->message);
    goal->is_fault = is_broken;
    return is_broken;
}

static bool choose_goal(whole_run *run, rtr_error *error)
{
    const test_file *file = &run->bench->tests.file;
    const char *name = run->bench->suite.trace;
    const char *only = run->bench->suite.only;
    trial_goal *goal = &run->answer->goal;
    if (!file->path) {
        goal->is_fault = true;
        return run->has_faulted ||
               rtr_fail(error, RTR_ERROR_NOT_FOUND,
                        "%s: its machine does not fault, so it takes assertions to say what fails", name);
    }
    rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: no assertion%s fails on the inputs of %s, so there is nothing to shrink",
             file->path, only ? " of the chosen tests" : "", name);
    for (goal->test = 0; goal->test < file->tests.count; goal->test++) {
        if (only && !strstr(file->tests.items[goal->test].name, only))
            continue;
        test_result result = judge(run, goal->test);
        bool is_chosen = choose_in_test(run, &result, error);
        test_result_free(&result);
        if (is_chosen)
            return true;
    }
    return false;
}

/* One frame must show the failure, whatever the frames before it held. */
static bool may_be_quick(const whole_run *run)
{
    const trial_answer *answer = run->answer;
    if (answer->goal.is_fault)
        return true;
    const claim *own = &run->bench->tests.file.tests.items[answer->goal.test].claims.items[answer->goal.claim];
    return own->kind == CLAIM_VALUE && answer->witness.has_frame && !answer->stop &&
           answer->witness.frame >= rtr_trace_first_run_frame(run->bench->stage.trace);
}

bool trial_run_whole(trial_bench *bench, trial_kind kind, trial_answer *answer, rtr_buffer *text, rtr_error *error)
{
    whole_run run = {.bench = bench, .answer = answer};
    bool ok = record(&run, kind == TRIAL_FINAL ? RTR_EFFORT_SMALL : RTR_EFFORT_QUICK, error) &&
              (kind != TRIAL_SURVEY || choose_goal(&run, error));
    if (ok) {
        answer->fails = answer->goal.is_fault && run.has_faulted;
        judge_goal(&run, text);
        answer->may_be_quick = may_be_quick(&run);
    }
    ok = ok && (kind != TRIAL_FINAL || rtr_trace_save(run.trace, bench->output, RTR_REPLACE_EDITED, error));
    rtr_trace_close(run.trace);
    return ok;
}
