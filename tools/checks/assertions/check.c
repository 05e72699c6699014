#include "tools/checks/assertions/check.h"

#include "replay/symbols.h"
#include "trace/base/text.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void test_result_fail(test_result *result, test_verdict verdict, size_t line, const char *message)
{
    result->verdict = RTR_MAX(result->verdict, verdict);
    test_failure failure = {.verdict = verdict, .line = line, .message = strdup(message)};
    if (!failure.message || !RTR_ARRAY_PUSH(result->failures, failure))
        free(failure.message);
}

void test_result_free(test_result *result)
{
    for (size_t i = 0; i < result->failures.count; i++)
        free(result->failures.items[i].message);
    free(result->failures.items);
    free(result->triggered.items);
    rtr_buffer_free(&result->coverage);
    rtr_words_free(&result->warnings);
}

/* Each once, though every screenshot opens the machine again. */
static void keep_warning(void *result, const char *message)
{
    rtr_words *warnings = &((test_result *)result)->warnings;
    if (!rtr_words_have(warnings, message))
        rtr_words_add(warnings, strdup(message), &(rtr_error){0});
}

bool check_fail_unknown(checker *check, uint32_t address)
{
    return rtr_trace_fail_unrecorded(check->trace, address, &check->error);
}

void check_witness_frame(checker *check, uint64_t frame)
{
    check->witness.has_frame = true;
    check->witness.frame = frame;
    check->witness.is_at_first = frame == check->frames.from;
}

/* A broken run is no model for later ones, and a file that cannot be read may be something else of the user's. */
bool check_takes_update(checker *check, bool compared)
{
    bool is_outdated = check->error.code == RTR_ERROR_NOT_FOUND || check->error.code == RTR_ERROR_UNRECORDED;
    if (compared)
        is_outdated = check->failure.size;
    if (!check->suite->update || check->is_broken || !is_outdated)
        return false;
    check->failure.size = 0;
    rtr_warn(check->warnings, "writing %s", check->claim->text);
    return true;
}

typedef struct moment {
    uint64_t frame;
    bool is_from_end;
} moment;

/* A frame, a marker, `start` or `end`, and perhaps an offset such as +1. */
static bool find_moment(checker *check, const char *when, moment *found)
{
    *found = (moment){0};
    if (rtr_trace_resolve(check->trace, when, &found->frame, &check->error))
        return true;
    found->is_from_end = strcmp(when, "end") == 0;
    if (found->is_from_end || strcmp(when, "start") == 0) {
        found->frame = found->is_from_end ? check->run.to : check->run.from;
        return true;
    }
    size_t digits = strlen(when);
    while (digits && strchr("0123456789", when[digits - 1]))
        digits--;
    uint64_t offset;
    char base[RTR_MAX_NAME + 1];
    if (digits < 2 || digits > sizeof base || !strchr("+-", when[digits - 1]) ||
        !rtr_text_to_u64(when + digits, &offset) || offset > RTR_MAX_TIME)
        return false;
    snprintf(base, digits, "%s", when);
    rtr_error whole = check->error;
    if (!find_moment(check, base, found)) {
        check->error = whole;
        return false;
    }
    found->frame = when[digits - 1] == '+' ? found->frame + offset : found->frame - offset;
    return true;
}

static bool fail_unfinished(checker *check)
{
    return rtr_fail(&check->error, RTR_ERROR_UNRECORDED,
                    "%s is unfinished, so the run may go on after frame %" PRIu64
                    "; name the frames that are meant, or a `slice`",
                    rtr_trace_name(check->trace), rtr_trace_last_frame(check->trace));
}

/* `is_open` is set when they go on to an end that is not known. */
static bool find_frames(checker *check, const char *from, const char *to, rtr_slice *frames, bool *is_open)
{
    moment first;
    moment last;
    if (!find_moment(check, from, &first) || !find_moment(check, to, &last))
        return false;
    rtr_slice run = check->run;
    bool starts_outside = first.frame < run.from || first.frame > run.to;
    if (starts_outside || last.frame < run.from || last.frame > run.to)
        return rtr_fail(&check->error, RTR_ERROR_INVALID,
                        "%s is outside the run, which has frames %" PRIu64 " to %" PRIu64, starts_outside ? from : to,
                        run.from, run.to);
    if (first.frame > last.frame)
        return rtr_fail(&check->error, RTR_ERROR_INVALID, "%s comes after %s", from, to);
    if (check->end_is_unknown && first.is_from_end)
        return fail_unfinished(check);
    *frames = (rtr_slice){first.frame, last.frame};
    *is_open = check->end_is_unknown && last.is_from_end;
    return true;
}

static bool open_run(checker *check)
{
    const setup *own = &check->test->setup;
    if (!check_open_trace(check))
        return false;
    const char *content = check->suite->trace ? check->suite->trace_content : own->content;
    if (!rtr_trace_use_symbols(check->trace, check_symbols_path(check), content, check->warnings, &check->error))
        return false;
    if (own->assume_zero || check->suite->assume_zero)
        rtr_trace_assume_zero(check->trace);
    check->run = (rtr_slice){rtr_trace_first_frame(check->trace), rtr_trace_last_frame(check->trace)};
    check->end_is_unknown = rtr_trace_is_unfinished(check->trace) && check->status == RTR_MACHINE_RUNNING;
    check_ending(check);
    return !own->slice_from || find_frames(check, own->slice_from, own->slice_to, &check->run, &check->end_is_unknown);
}

static bool find_claims_frames(checker *check, bool *is_open)
{
    const claim *own = check->claim;
    bool is_last_frame = own->scope == SCOPE_ALWAYS || own->scope == SCOPE_FRAME;
    check->frames = (rtr_slice){is_last_frame ? check->run.to : check->run.from, check->run.to};
    return !own->from || find_frames(check, own->from, own->to, &check->frames, is_open);
}

bool test_find_frames(const test_case *test, const claim *own, rtr_trace *trace, rtr_slice *frames)
{
    checker check = {.trace = trace, .run = {rtr_trace_first_frame(trace), rtr_trace_last_frame(trace)}, .claim = own};
    const char *from = test->setup.slice_from;
    bool is_open;
    bool found = (!from || find_frames(&check, from, test->setup.slice_to, &check.run, &is_open)) &&
                 find_claims_frames(&check, &is_open);
    *frames = check.frames;
    return found;
}

static bool check_claim(checker *check)
{
    static bool (*const checks[CLAIM_KIND_COUNT])(checker *) = {
        [CLAIM_TRIGGERS] = check_achievement,
        [CLAIM_STATE] = check_achievement,
        [CLAIM_STORED_STATE] = check_achievement,
        [CLAIM_MEASURES] = check_achievement,
        [CLAIM_TRUTH] = check_condition,
        [CLAIM_HITS] = check_condition,
        [CLAIM_NO_OTHER] = check_no_other,
        [CLAIM_LEADERBOARD] = check_leaderboard,
        [CLAIM_PRESENCE] = check_presence,
        [CLAIM_VALUE] = check_value,
        [CLAIM_STOP] = check_stop,
        [CLAIM_OUTPUT] = check_output,
        [CLAIM_OUTPUT_FILE] = check_output,
        [CLAIM_SCREENSHOT] = check_screenshot,
        [CLAIM_GOLDEN] = check_golden,
    };
    const claim *own = check->claim;
    bool is_open = check->end_is_unknown;
    if (!find_claims_frames(check, &is_open))
        return false;
    /* Without the run's end, a claim is settled only by a frame that is there. */
    bool one_frame_settles =
        own->scope == SCOPE_EVER || own->scope == SCOPE_NEVER || (own->scope == SCOPE_ALWAYS && own->from);
    if (is_open && !one_frame_settles)
        return fail_unfinished(check);
    if (!checks[own->kind](check) || !rtr_buffer_check(&check->failure, &check->error))
        return false;
    bool holds = !check->failure.size;
    return !is_open || holds == (own->scope == SCOPE_EVER) || fail_unfinished(check);
}

/* What cannot be checked in a broken run is one more sign of that, and no mistake in the file. */
static test_verdict verdict_of_error(const checker *check)
{
    if (check->is_broken)
        return TEST_FAILED;
    bool is_unknown = check->error.code == RTR_ERROR_UNRECORDED || check->error.code == RTR_ERROR_NO_CONTENT;
    return is_unknown ? TEST_UNKNOWN : TEST_ERROR;
}

static void report_claim(checker *check, bool checked)
{
    const claim *own = check->claim;
    test_verdict verdict = checked ? TEST_FAILED : verdict_of_error(check);
    bool says_so = verdict != TEST_UNKNOWN || strstr(check->error.message, "cannot tell");
    rtr_buffer message = {0};
    rtr_buffer_printf(&message, "%s\n%s", own->source, says_so ? "" : "cannot tell: ");
    if (checked)
        rtr_buffer_printf(&message, "%.*s", (int)check->failure.size - 1, check->failure.data);
    else
        rtr_buffer_printf(&message, "%s", check->error.message);
    if (verdict == TEST_UNKNOWN && own->kind <= CLAIM_VALUE && !check->end_is_unknown &&
        !check->test->setup.assume_zero)
        rtr_buffer_printf(&message, "\n`assume zero` reads unrecorded bytes as 0");
    size_t index = check->result->failures.count;
    test_result_fail(check->result, verdict, own->line, message.failed ? "out of memory" : (char *)message.data);
    check->witness.is_judged = true;
    if (checked && index < check->result->failures.count)
        check->result->failures.items[index].witness = check->witness;
    rtr_buffer_free(&message);
}

void test_run(const test_suite *suite, test_result *result)
{
    const test_case *test = result->test;
    checker check = {.suite = suite, .test = test, .result = result, .warnings = {keep_warning, result}};
    bool opened = open_run(&check);
    if (!opened)
        test_result_fail(result, verdict_of_error(&check), test->line, check.error.message);
    for (size_t i = 0; opened && i < test->claims.count; i++) {
        if (!suite->seconds)
            rtr_worker_report_progress();
        check.claim = &test->claims.items[i];
        check.failure.size = 0;
        check.witness = (test_witness){0};
        bool checked = check_claim(&check);
        if (!checked || check.failure.size)
            report_claim(&check, checked);
        if (checked && suite->coverage && !check_coverage(&check))
            test_result_fail(result, TEST_ERROR, check.claim->line, check.error.message);
    }
    rtr_run_close(check.achievement);
    rtr_inspection_close(check.inspection);
    rtr_evaluator_close(check.evaluator);
    rtr_coverage_free(&check.coverage);
    if (!suite->open_trace)
        rtr_trace_close(check.trace);
    rtr_buffer_free(&check.stop_text);
    rtr_buffer_free(&check.failure);
}
