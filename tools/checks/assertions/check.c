#include "tools/checks/assertions/check.h"

#include "replay/record.h"
#include "trace/base/file.h"
#include "trace/base/text.h"
#include "trace/formats/open.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN = 6 };

void test_result_fail(test_result *result, test_verdict verdict, size_t line, const char *message)
{
    result->verdict = RTR_MAX(result->verdict, verdict);
    test_failure failure = {verdict, line, strdup(message)};
    if (!failure.message || !RTR_ARRAY_PUSH(result->failures, failure))
        free(failure.message);
}

void test_result_free(test_result *result)
{
    for (size_t i = 0; i < result->failures.count; i++)
        free(result->failures.items[i].message);
    free(result->failures.items);
    free(result->triggered.items);
    rtr_words_free(&result->warnings);
}

/* Each once, though every screenshot opens the machine again. */
static void keep_warning(void *result, const char *message)
{
    rtr_words *warnings = &((test_result *)result)->warnings;
    if (!rtr_words_have(warnings, message))
        rtr_words_add(warnings, strdup(message), &(rtr_error){0});
}

void put_frames(const checker *check, rtr_slice frames, rtr_buffer *text)
{
    if (frames.from != frames.to) {
        rtr_buffer_printf(text, "frames %" PRIu64 " to %" PRIu64, frames.from, frames.to);
        return;
    }
    rtr_buffer_printf(text, "frame %" PRIu64, frames.from);
    for (size_t i = 0; i < rtr_trace_marker_count(check->trace); i++) {
        uint64_t frame;
        const char *name = rtr_trace_marker_at(check->trace, i, &frame);
        if (frame == frames.from) {
            rtr_buffer_printf(text, " (%s)", name);
            return;
        }
    }
}

void put_quoted(const char *text, size_t length, rtr_buffer *out)
{
    static const char special[] = "\n\r\t\"\\";
    rtr_buffer_put_byte(out, '"');
    for (size_t i = 0; i < length; i++) {
        const char *found = text[i] ? strchr(special, text[i]) : NULL;
        if (found)
            rtr_buffer_printf(out, "\\%c", "nrt\"\\"[found - special]);
        else
            rtr_buffer_printf(out, (uint8_t)text[i] < ' ' ? "\\x%02x" : "%c", (uint8_t)text[i]);
    }
    rtr_buffer_printf(out, "\"");
}

static rtr_slice stretch_of(const checker *check, const rtr_series *series, size_t index)
{
    return (rtr_slice){series->times[index], index + 1 < series->count ? series->times[index + 1] - 1 : check->run.to};
}

static void put_stretch(checker *check, const rtr_series *series, size_t index, series_test test)
{
    test.put(check, series->values[index], &check->failure);
    rtr_buffer_printf(&check->failure, " at ");
    put_frames(check, stretch_of(check, series, index), &check->failure);
}

void check_series(checker *check, const rtr_series *series, series_test test)
{
    claim_scope scope = check->claim->scope;
    size_t first = rtr_series_find(series, check->frames.from);
    size_t last = rtr_series_find(series, check->frames.to);
    size_t found = first;
    while (found <= last && test.holds(check, series->values[found]) == (scope == SCOPE_ALWAYS))
        found++;
    if ((found <= last) == (scope == SCOPE_EVER))
        return;
    rtr_buffer *failure = &check->failure;
    rtr_buffer_printf(failure, scope == SCOPE_NEVER ? "expected this not to hold at " : "expected this to hold at ");
    rtr_buffer_printf(failure, "%s", scope != SCOPE_ALWAYS && check->frames.from != check->frames.to ? "any of " : "");
    put_frames(check, check->frames, failure);
    rtr_buffer_printf(failure, ", but it is ");
    put_stretch(check, series, scope == SCOPE_EVER ? first : found, test);
    for (size_t i = first + 1; scope == SCOPE_EVER && i <= last && i <= first + MOST_SHOWN; i++) {
        rtr_buffer_printf(failure, i == first + MOST_SHOWN ? ", and so on" : ", then ");
        if (i < first + MOST_SHOWN)
            put_stretch(check, series, i, test);
    }
    rtr_buffer_printf(failure, "\n");
    if (scope != SCOPE_ALWAYS)
        return;
    for (size_t distance = 1; distance < series->count; distance++) {
        for (size_t i = found - distance, side = 0; side < 2; side++, i = found + distance) {
            if (i < series->count && test.holds(check, series->values[i])) {
                rtr_buffer_printf(failure, "the nearest that would do is ");
                put_stretch(check, series, i, test);
                rtr_buffer_printf(failure, "\n");
                return;
            }
        }
    }
}

/* A frame, a marker, `start` or `end`, and perhaps an offset such as +1. */
static bool find_frame(checker *check, const char *when, uint64_t *frame)
{
    if (rtr_trace_resolve(check->trace, when, frame, &check->error))
        return true;
    if (strcmp(when, "start") == 0 || strcmp(when, "end") == 0) {
        *frame = *when == 's' ? check->run.from : check->run.to;
        return true;
    }
    size_t digits = strlen(when);
    while (digits && strchr("0123456789", when[digits - 1]))
        digits--;
    uint64_t offset;
    char base[RTR_MAX_NAME + 1];
    if (digits < 2 || digits > sizeof base || !strchr("+-", when[digits - 1]) ||
        !rtr_text_to_u64(when + digits, &offset))
        return false;
    snprintf(base, digits, "%s", when);
    rtr_error whole = check->error;
    if (!find_frame(check, base, frame)) {
        check->error = whole;
        return false;
    }
    *frame = when[digits - 1] == '+' ? *frame + offset : *frame - offset;
    return true;
}

static bool find_frames(checker *check, const char *from, const char *to, rtr_slice *frames)
{
    rtr_slice found;
    if (!find_frame(check, from, &found.from) || !find_frame(check, to, &found.to))
        return false;
    if (found.from > found.to)
        return rtr_fail(&check->error, RTR_ERROR_INVALID, "%s comes after %s", from, to);
    if (found.from < check->run.from || found.to > check->run.to)
        return rtr_fail(&check->error, RTR_ERROR_INVALID,
                        "%s is outside the run, which has frames %" PRIu64 " to %" PRIu64,
                        found.from < check->run.from ? from : to, check->run.from, check->run.to);
    *frames = found;
    return true;
}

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

static bool record(checker *check)
{
    const setup *own = &check->test->setup;
    rtr_record_desc desc = {.machine = check_machine_desc(check), .script = own->script, .frames = own->frames};
    rtr_effort effort = check->suite->update ? RTR_EFFORT_SMALL : RTR_EFFORT_QUICK;
    return rtr_record_trace(&desc, effort, &check->trace, &(rtr_ending){0}, &check->error);
}

static bool open_run(checker *check)
{
    const test_suite *suite = check->suite;
    const setup *own = &check->test->setup;
    const char *name = suite->trace ? suite->trace : own->trace;
    if (!(name ? rtr_named_open(suite->store, name, check->warnings, &check->trace, &check->error) : record(check))) {
        check->trace = NULL;
        return false;
    }
    check->run = (rtr_slice){rtr_trace_first_frame(check->trace), rtr_trace_last_frame(check->trace)};
    return !own->slice_from || find_frames(check, own->slice_from, own->slice_to, &check->run);
}

static bool check_claim(checker *check)
{
    const claim *own = check->claim;
    bool is_last_frame = own->scope == SCOPE_ALWAYS || own->scope == SCOPE_FRAME;
    check->frames = (rtr_slice){is_last_frame ? check->run.to : check->run.from, check->run.to};
    if (own->from && !find_frames(check, own->from, own->to, &check->frames))
        return false;
    switch (own->kind) {
    case CLAIM_NO_OTHER:
        return check_no_other(check);
    case CLAIM_LEADERBOARD:
        return check_leaderboard(check);
    case CLAIM_PRESENCE:
        return check_presence(check);
    case CLAIM_VALUE:
        return check_value(check);
    case CLAIM_OUTPUT:
    case CLAIM_OUTPUT_FILE:
        return check_output(check);
    case CLAIM_SCREENSHOT:
        return check_screenshot(check);
    case CLAIM_GOLDEN:
        return check_golden(check);
    default:
        return check_achievement(check);
    }
}

static void check_claims(checker *check)
{
    for (size_t i = 0; i < check->test->claims.count; i++) {
        check->claim = &check->test->claims.items[i];
        check->failure.size = 0;
        bool checked = check_claim(check) && rtr_buffer_check(&check->failure, &check->error);
        if (checked && !check->failure.size)
            continue;
        char *message =
            checked ? rtr_format("%s\n%.*s", check->claim->source, (int)check->failure.size - 1, check->failure.data)
                    : rtr_format("%s\n%s", check->claim->source, check->error.message);
        test_result_fail(check->result, checked ? TEST_FAILED : TEST_ERROR, check->claim->line,
                         message ? message : "out of memory");
        free(message);
    }
}

void test_run(const test_suite *suite, test_result *result)
{
    checker check = {.suite = suite, .test = result->test, .result = result, .warnings = {keep_warning, result}};
    if (open_run(&check))
        check_claims(&check);
    else
        test_result_fail(result, TEST_ERROR, result->test->line, check.error.message);
    rtr_run_close(check.achievement);
    rtr_evaluator_close(check.evaluator);
    rtr_trace_close(check.trace);
    rtr_buffer_free(&check.failure);
}
