#include "tools/checks/assertions/moment.h"

#include "tools/checks/assertions/check.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct writer {
    const test_moment *moment;
    rtr_buffer lines;
    bool has_claim;
    bool uses_set;
} writer;

static void put_word(rtr_buffer *text, const char *written)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.:/[]>$";
    rtr_buffer_put_byte(text, ' ');
    if (*written && !written[strspn(written, plain)])
        rtr_buffer_printf(text, "%s", written);
    else
        put_quoted(written, strlen(written), text);
}

static void end_claim(writer *out, uint64_t frame)
{
    rtr_buffer_printf(&out->lines, " at %" PRIu64 "\n", frame);
    out->has_claim = true;
}

static void leave_out(writer *out, const char *what, const char *why)
{
    rtr_buffer_printf(&out->lines, "  # left out:");
    put_word(&out->lines, what);
    rtr_buffer_printf(&out->lines, " (%.*s)\n", (int)strcspn(why, "\r\n"), why);
}

static void write_value(writer *out, const char *name)
{
    const test_moment *moment = out->moment;
    rtr_error error;
    rtr_value value;
    rtr_scalar number;
    char text[RTR_SCALAR_TEXT];
    if (!rtr_value_parse_column_first(moment->trace, name, &value, &error) ||
        !rtr_value_read(moment->trace, &value, moment->frame, &number, &error)) {
        leave_out(out, name, error.message);
        return;
    }
    if (!isfinite(number.real) || value.kind == RTR_COLUMN_EVENT || value.clock) {
        leave_out(out, name, "it has no number to compare on this frame");
        return;
    }
    rtr_buffer_printf(&out->lines, "  %s", value.kind == RTR_COLUMN_MEMORY ? "memory" : "column");
    put_word(&out->lines, name);
    rtr_buffer_printf(&out->lines, " = %s", rtr_scalar_text(number, text));
    end_claim(out, moment->frame);
}

static void write_achievement(writer *out, const rtr_timeline *timeline)
{
    uint64_t frame = out->moment->frame;
    const rtr_asset *asset = &timeline->achievement->asset;
    int64_t state = rtr_result_at(&timeline->reported, frame);
    if (rtr_is_unknown(state)) {
        leave_out(out, asset->title, "its state rests on memory that was not recorded");
        return;
    }
    bool triggers = timeline->triggered && timeline->triggered_frame == frame;
    if (triggers)
        rtr_buffer_printf(&out->lines, "  achievement %" PRIu32 " triggers", asset->id);
    else
        rtr_buffer_printf(&out->lines, "  achievement %" PRIu32 " is %s", asset->id, rtr_state_name((rtr_state)state));
    end_claim(out, frame);
    out->uses_set = true;
}

/* The last thing that it did by then. */
static void write_leaderboard(writer *out, const rtr_results *results, const rtr_leaderboard *board)
{
    static const char *const verbs[] = {"starts", "cancels", "submits"};
    const rtr_board_event *last = NULL;
    for (const rtr_board_event *event = results->events.items; event != RTR_ARRAY_END(results->events); event++)
        if (event->board == board && event->frame <= out->moment->frame)
            last = event;
    if (!last || last->kind == RTR_BOARD_UNKNOWN) {
        leave_out(out, board->asset.title, last ? "it rests on memory that was not recorded" : "it has not started");
        return;
    }
    rtr_buffer_printf(&out->lines, "  leaderboard %" PRIu32 " %s", board->asset.id, verbs[last->kind]);
    if (last->kind == RTR_BOARD_SUBMITTED && !last->value_is_unknown)
        rtr_buffer_printf(&out->lines, " %" PRId32, last->value);
    end_claim(out, last->frame);
    out->uses_set = true;
}

static void write_presence(writer *out, const rtr_results *results)
{
    int64_t start = rtr_result_at(&results->presence, out->moment->frame);
    if (rtr_is_unknown(start)) {
        leave_out(out, "presence", "it rests on memory that was not recorded");
        return;
    }
    const char *text = rtr_presence_text(results, start);
    rtr_buffer_printf(&out->lines, "  presence is ");
    put_quoted(text, strlen(text), &out->lines);
    end_claim(out, out->moment->frame);
    out->uses_set = true;
}

static void write_results(writer *out, const rtr_set *set, const rtr_results *results)
{
    const test_moment *moment = out->moment;
    rtr_error error;
    size_t index;
    if (moment->achievement && rtr_set_resolve_achievement(set, moment->achievement, &index, &error))
        write_achievement(out, &results->achievements[index]);
    else if (moment->achievement)
        leave_out(out, moment->achievement, error.message);
    if (moment->leaderboard && rtr_set_resolve_leaderboard(set, moment->leaderboard, &index, &error))
        write_leaderboard(out, results, &set->leaderboards.items[index]);
    else if (moment->leaderboard)
        leave_out(out, moment->leaderboard, error.message);
    if (results->presence.count)
        write_presence(out, results);
}

static void write_set(writer *out)
{
    const test_moment *moment = out->moment;
    rtr_evaluator_desc everything = {.achievements = true, .leaderboards = true, .presence = true};
    rtr_set *set = NULL;
    rtr_evaluator *evaluator = NULL;
    rtr_error error;
    if (test_load_set((const char *const *)moment->set_files.items, moment->set_files.count, (rtr_warnings){0}, &set,
                      &error) &&
        rtr_evaluator_open(set, &everything, &evaluator, &error) &&
        rtr_evaluator_run(evaluator, moment->trace, NULL, &error))
        write_results(out, set, rtr_evaluator_results(evaluator));
    else
        leave_out(out, "set", error.message);
    rtr_evaluator_close(evaluator);
    rtr_set_free(set);
}

/* A test of a run that ends in a fault fails unless it says so. */
static void write_fault(writer *out)
{
    rtr_trace *trace = out->moment->trace;
    rtr_buffer stop = {0};
    uint64_t frame;
    if (rtr_trace_read_event(trace, RTR_NAME_STOP, rtr_trace_last_frame(trace), &frame, &stop, &(rtr_error){0}) &&
        stop.size >= strlen("fault") && memcmp(stop.data, "fault", strlen("fault")) == 0) {
        rtr_buffer_printf(&out->lines, "  machine faults");
        end_claim(out, frame);
    }
    rtr_buffer_free(&stop);
}

static void write_settings(const writer *out, rtr_buffer *text)
{
    const test_moment *moment = out->moment;
    rtr_buffer_printf(text, "test frame %" PRIu64 "\n  trace", moment->frame);
    put_word(text, moment->trace_name);
    if (moment->symbols) {
        rtr_buffer_printf(text, "\n  symbols");
        put_word(text, moment->symbols);
    }
    if (rtr_trace_assumes_zero(moment->trace))
        rtr_buffer_printf(text, "\n  assume zero");
    if (out->uses_set)
        rtr_buffer_printf(text, "\n  set");
    for (size_t i = 0; out->uses_set && i < moment->set_files.count; i++)
        put_word(text, moment->set_files.items[i]);
    rtr_buffer_printf(text, "\n");
}

static bool confirm(const test_moment *moment, const rtr_buffer *text, rtr_error *error)
{
    test_file file = {.path = "moment." ASSERTION_EXTENSION};
    known_sets sets = {0};
    test_result result = {0};
    rtr_buffer_printf(&file.text, "%s", (const char *)text->data);
    bool ok = rtr_buffer_check(&file.text, error) && test_file_parse(&file, &sets, (rtr_warnings){0}, error);
    if (ok) {
        result.test = &file.tests.items[0];
        test_run(&(test_suite){.open_trace = moment->trace}, &result);
    }
    if (result.verdict != TEST_PASSED)
        ok = rtr_fail(error, RTR_ERROR_INVALID, "a test of this frame would not pass: %s",
                      result.failures.count ? result.failures.items[0].message : "out of memory");
    test_result_free(&result);
    rtr_buffer_free(&file.text);
    test_file_free(&file);
    known_sets_free(&sets);
    return ok;
}

bool test_moment_write(const test_moment *moment, rtr_buffer *text, rtr_error *error)
{
    writer out = {.moment = moment};
    if (moment->set_files.count)
        write_set(&out);
    for (size_t i = 0; i < moment->values.count; i++)
        write_value(&out, moment->values.items[i]);
    if (rtr_trace_find_column(moment->trace, RTR_NAME_PICTURE, &(rtr_column){0}) &&
        !rtr_words_have(&moment->values, RTR_NAME_PICTURE))
        write_value(&out, RTR_NAME_PICTURE);
    write_fault(&out);
    bool ok = rtr_buffer_check(&out.lines, error);
    if (ok && !out.has_claim)
        ok =
            rtr_fail(error, RTR_ERROR_NOT_FOUND, "nothing that is shown can be asserted; watch a recorded value first");
    if (ok) {
        write_settings(&out, text);
        rtr_buffer_printf(text, "%s", (const char *)out.lines.data);
        ok = rtr_buffer_check(text, error) && confirm(moment, text, error);
    }
    rtr_buffer_free(&out.lines);
    return ok;
}
