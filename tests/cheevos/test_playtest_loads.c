/* Resets and state loads of a trace that did not come from playtest, exported as a recording. */
#include "tests/cheevos/film.h"
#include "tests/support/support.h"
#include "trace/base/file.h"
#include "trace/formats/playtest/playtest.h"

#include <retrace/playtest.h>

enum { FIRST = 5, FRAMES = 40, TRACES = 150 };

/* Memory mostly holds still, so that loads fall on frames that need no row otherwise. */
static rtr_trace *play(const rtr_restart restarts[FIRST + FRAMES], uint64_t *seed, uint64_t marked)
{
    uint8_t memory[1] = {0};
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create_memory("played", RTR_EFFORT_QUICK, &writer, &test_error));
    rtr_writer_add_memory(writer, "ram", 0, memory, sizeof memory);
    rtr_column columns = film_add_restarts(writer);
    rtr_writer_skip_to(writer, FIRST);
    rtr_writer_mark_at(writer, "here", marked);
    for (size_t frame = FIRST; frame < FIRST + FRAMES; frame++) {
        if (!random_below(seed, 4))
            memory[0]++;
        film_write_restart(writer, columns, &restarts[frame]);
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish_memory(writer, &trace, &test_error));
    return trace;
}

static bool export_to(rtr_trace *trace, const char *folder)
{
    return rtr_playtest_write_scenario(trace, (rtr_watchlist){0}, scratch_path(folder), true, &test_error);
}

/* For each frame, its memory and the frame from which achievements go on, or 0 where they start afresh. */
static const char *story_of(rtr_trace *trace)
{
    const char *story = "";
    rtr_restarts restarts = {0};
    for (uint64_t frame = rtr_trace_first_frame(trace); frame <= rtr_trace_last_frame(trace); frame++) {
        uint8_t byte;
        assert_ok(rtr_trace_read_memory(trace, frame, 0, &byte, 1, &test_error));
        assert_ok(rtr_trace_list_restarts(trace, frame, frame, &restarts, &test_error));
        uint64_t before = restarts.count ? restarts.items[0].saved_frame : frame - 1;
        story = test_format("%s %u<%u=%u", story, (unsigned)frame, before < FIRST ? 0 : (unsigned)before, byte);
    }
    free(restarts.items);
    return story;
}

static rtr_restart load_of(uint64_t saved)
{
    return (rtr_restart){.loads = true, .knows_state = saved != 0, .saved_frame = saved};
}

Test(playtest_loads, an_import_gives_back_the_loads_that_were_exported)
{
    uint64_t seed = 1;
    for (int round = 0; round < TRACES; round++) {
        rtr_restart restarts[FIRST + FRAMES] = {0};
        uint64_t route[FRAMES] = {FIRST};
        size_t length = 1;
        for (uint64_t frame = FIRST + 1; frame < FIRST + FRAMES; frame++) {
            if (!random_below(&seed, 4)) {
                length = random_below(&seed, length + 1);
                restarts[frame] = load_of(length ? route[length - 1] : random_below(&seed, FIRST));
            }
            route[length++] = frame;
        }
        rtr_trace *trace = play(restarts, &seed, FIRST + FRAMES - 1);
        rtr_trace *imported;
        uint64_t marked;
        assert_ok(export_to(trace, "scenario"));
        assert_ok(rtr_scenario_open(scratch_path("scenario"), NULL, &imported, &test_error));
        const char *expected = story_of(trace);
        const char *found = story_of(imported);
        cr_assert_str_eq(found, expected);
        cr_assert(rtr_trace_find_marker(imported, "here", &marked));
        cr_assert_eq(marked, FIRST + FRAMES - 1);
        rtr_trace_close(imported);
        rtr_trace_close(trace);
    }
}

static void assert_refused(const rtr_restart restarts[FIRST + FRAMES], uint64_t marked, const char *cause)
{
    rtr_trace *trace = play(restarts, &(uint64_t){1}, marked);
    assert_fails(export_to(trace, "refused"), cause);
    cr_assert_not(rtr_file_exists(scratch_path("refused")));
    rtr_trace_close(trace);
}

Test(playtest_loads, what_a_recording_cannot_hold_is_refused)
{
    rtr_restart reset[FIRST + FRAMES] = {[20].resets = true, [21].resets = true};
    assert_refused(reset, FIRST, "frame 20 resets the console");
    assert_refused(reset, FIRST, "frames 5 to 19, or of 21 to 44");
    rtr_restart undone[FIRST + FRAMES] = {[20] = load_of(10), [30] = load_of(15)};
    assert_refused(undone, FIRST, "frame 30 loads a state from play that an earlier load undid");
    rtr_restart again[FIRST + FRAMES] = {[20] = load_of(10)};
    assert_refused(again, 15, "remove the marker 'here'");
}
