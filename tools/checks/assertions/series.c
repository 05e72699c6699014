/* Judging a claim over frames, and putting the outcome into words. */
#include "tools/checks/assertions/check.h"
#include "trace/base/hash.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_SHOWN = 6 };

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

void put_expectation(checker *check, const char *verb)
{
    rtr_buffer_printf(&check->failure, "expected it %s %s %s ", check->claim->scope == SCOPE_NEVER ? "not to" : "to",
                      verb, check->frames.from == check->frames.to ? "at" : "in");
    put_frames(check, check->frames, &check->failure);
}

static void put_stretch(checker *check, const rtr_series *series, size_t index, series_test test)
{
    uint64_t last = index + 1 < series->count ? series->times[index + 1] - 1 : check->run.to;
    test.put(check, series->values[index], &check->failure);
    rtr_buffer_printf(&check->failure, " at ");
    put_frames(check, (rtr_slice){series->times[index], last}, &check->failure);
}

static void put_nearest(checker *check, const rtr_series *series, size_t found, series_test test)
{
    for (size_t distance = 1; distance < series->count; distance++) {
        const size_t sides[] = {found - distance, found + distance};
        for (size_t i = 0; i < RTR_COUNT(sides); i++) {
            if (sides[i] >= series->count || test.holds(check, series->values[sides[i]]) != RTR_ANSWER_YES)
                continue;
            rtr_buffer_printf(&check->failure, "the nearest that would do is ");
            put_stretch(check, series, sides[i], test);
            rtr_buffer_printf(&check->failure, "\n");
            return;
        }
    }
}

/* Shows the entries from `first` to `last`. */
static void put_failure(checker *check, const rtr_series *series, size_t first, size_t last, series_test test)
{
    claim_scope scope = check->claim->scope;
    rtr_buffer *failure = &check->failure;
    rtr_buffer_printf(failure, scope == SCOPE_NEVER ? "expected this not to hold at " : "expected this to hold at ");
    if (scope != SCOPE_ALWAYS && check->frames.from != check->frames.to)
        rtr_buffer_printf(failure, "any of ");
    put_frames(check, check->frames, failure);
    for (size_t i = first; i <= last && i < first + MOST_SHOWN; i++) {
        rtr_buffer_printf(failure, i == first ? ", but it is " : ", then ");
        put_stretch(check, series, i, test);
    }
    rtr_buffer_printf(failure, last - first < MOST_SHOWN ? "\n" : ", and so on\n");
    if (scope == SCOPE_ALWAYS)
        put_nearest(check, series, first, test);
}

static void take_witness(checker *check, const rtr_series *series, size_t index, series_test test)
{
    rtr_buffer shown = {0};
    test.put(check, series->values[index], &shown);
    check_witness_frame(check, RTR_MAX(series->times[index], check->frames.from));
    check->witness.found = rtr_hash(shown.data, shown.size);
    check->witness_value = series->values[index];
    rtr_buffer_free(&shown);
}

bool check_series(checker *check, const rtr_series *series, series_test test)
{
    claim_scope scope = check->claim->scope;
    size_t first = rtr_series_find(series, check->frames.from);
    size_t last = rtr_series_find(series, check->frames.to);
    /* One such frame settles the claim, whatever the others hold. */
    rtr_answer decisive = answer_of(scope != SCOPE_ALWAYS);
    const int64_t *unknown = NULL;
    for (size_t i = first; i <= last; i++) {
        rtr_answer answer = test.holds(check, series->values[i]);
        if (answer == RTR_ANSWER_UNKNOWN && !unknown)
            unknown = &series->values[i];
        if (answer != decisive)
            continue;
        if (scope == SCOPE_EVER)
            return true;
        put_failure(check, series, i, i, test);
        take_witness(check, series, i, test);
        return true;
    }
    if (unknown)
        return check_fail_unknown(check, rtr_unknown_address(*unknown));
    if (scope == SCOPE_EVER)
        put_failure(check, series, first, last, test);
    return true;
}
