/* Every codec and way of reading, against the model. */
#include "tests/trace/model.h"
#include "trace/base/file.h"
#include "trace/model/series.h"

#include <stdlib.h>

static const size_t lengths[] = {1, 2, 300, 4096, 4097, 9000, 20000};

Test(model, every_history_comes_back)
{
    for (uint64_t seed = 0; seed < 2 * RTR_COUNT(lengths); seed++) {
        model run = model_make(seed, lengths[seed % RTR_COUNT(lengths)]);
        rtr_trace *trace = model_trace(&run);
        cr_assert_eq(rtr_trace_last_frame(trace), run.first + run.count - 1);
        model_assert_equal(&run, trace);
        rtr_trace_close(trace);
        free(run.frames);
    }
}

Test(model, a_recorded_file_is_the_same_as_one_saved_from_memory)
{
    model run = model_make(5, 9000);
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create(scratch_path("a.rtr"), 0, &writer, &test_error));
    model_write(&run, writer);
    assert_ok(rtr_writer_finish(writer, &test_error));
    cr_assert_not(rtr_file_exists(scratch_path("a.rtr.part")));
    assert_ok(rtr_trace_open(scratch_path("a.rtr"), &trace, &test_error));
    cr_assert_eq(rtr_trace_last_frame(trace), run.first + run.count - 1);
    model_assert_equal(&run, trace);
    rtr_trace_close(trace);

    assert_ok(rtr_writer_create_memory("b", RTR_EFFORT_SMALL, &writer, &test_error));
    model_write(&run, writer);
    assert_ok(rtr_writer_finish_memory(writer, &trace, &test_error));
    assert_ok(rtr_trace_save(trace, scratch_path("b.rtr"), false, &test_error));
    cr_assert_eq(run_program("cmp", "a.rtr", "b.rtr").status, 0);
    rtr_trace_close(trace);
    free(run.frames);
}

Test(model, an_abandoned_recording_opens_from_its_journal)
{
    model run = model_make(7, 9000);
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create(scratch_path("a.rtr"), 0, &writer, &test_error));
    model_write(&run, writer);
    rtr_writer_abandon(writer);
    assert_ok(rtr_trace_open(scratch_path("a.rtr"), &trace, &test_error));
    cr_assert_eq(rtr_trace_get_state(trace), RTR_TRACE_INTERRUPTED);
    cr_assert_eq(rtr_trace_last_frame(trace), run.first + run.count - 1);
    model_assert_equal(&run, trace);
    rtr_trace_close(trace);
    free(run.frames);
}

Test(model, reads_at_any_frame_and_address)
{
    uint64_t seed = 11;
    model run = model_make(seed, 20000);
    rtr_trace *trace = model_trace(&run);
    assert_fails(rtr_trace_read_memory(trace, run.first, MODEL_HOLE - 4, &(uint64_t){0}, 5, &test_error),
                 "never recorded");
    rtr_trace_assume_zero(trace);
    for (int i = 0; i < 1500; i++) {
        size_t index = random_below(&seed, run.count);
        uint32_t address = model_address(random_below(&seed, MODEL_BYTES)) - 4;
        uint8_t bytes[8];
        int64_t signal;
        assert_ok(rtr_trace_read_memory(trace, run.first + index, address, bytes, sizeof bytes, &test_error) &&
                  rtr_trace_read_signal(trace, run.first + index, 1 + i % MODEL_SIGNALS, &signal, &test_error));
        cr_assert(rtr_load_le(bytes, sizeof bytes) == model_value(&run, index, address, sizeof bytes) &&
                  signal == run.frames[index].signals[i % MODEL_SIGNALS]);
    }
    cr_assert(rtr_trace_covers(trace, MODEL_HOLE - 4, 4));
    cr_assert_not(rtr_trace_covers(trace, MODEL_HOLE - 4, 5));
    assert_fails(rtr_trace_read_memory(trace, run.first + run.count, 0, &seed, 1, &test_error), "there is no frame");
    rtr_trace_close(trace);
    free(run.frames);
}

typedef RTR_ARRAY(uint64_t) numbers;

/* Seeks and steps at random, against the list of the stops. */
static void wander(rtr_cursor *cursor, const numbers *times, const numbers *values, uint64_t *seed, uint64_t end)
{
    size_t passed = 0;
    for (int i = 0; i < 400; i++) {
        uint64_t choice = random_below(seed, 8);
        bool moves;
        rtr_step step;
        if (choice < 2) {
            uint64_t time = choice ? random_below(seed, end + 10) : random_below(seed, end / 4096 + 2) * 4096;
            step = rtr_cursor_seek(cursor, time, &test_error);
            for (passed = 0; passed < times->count && times->items[passed] <= time;)
                passed++;
            moves = passed > 0;
        } else if (choice < 5) {
            step = rtr_cursor_next(cursor, &test_error);
            moves = passed < times->count;
            passed += moves;
        } else {
            step = rtr_cursor_previous(cursor, &test_error);
            moves = passed > 1;
            passed -= moves;
        }
        if (step != (moves ? RTR_STEP_MOVED : RTR_STEP_END) ||
            (passed && (rtr_cursor_time(cursor) != times->items[passed - 1] ||
                        (uint64_t)rtr_cursor_value(cursor) != values->items[passed - 1])))
            cr_assert_fail("move %d went wrong", i);
    }
    rtr_cursor_close(cursor);
}

static void add_stop(numbers *times, numbers *values, uint64_t time, uint64_t value, bool always)
{
    if ((always || !values->count || values->items[values->count - 1] != value) &&
        !(RTR_ARRAY_PUSH(*times, time) && RTR_ARRAY_PUSH(*values, value)))
        cr_assert_fail();
}

Test(model, cursors_seek_and_step_both_ways)
{
    numbers times = {0};
    numbers values = {0};
    rtr_buffer event = {0};
    for (uint64_t seed = 20; seed < 23; seed++) {
        model run = model_make(seed, 20000);
        rtr_trace *trace = model_trace(&run);
        uint64_t random = seed;
        /* Columns 1 to 5 are the signals and 6 the events; the other rounds follow memory. */
        for (rtr_column column = 1; column < 16; column++) {
            uint32_t address = model_address(column % 2 ? 1020 + column / 4 : random_below(&random, MODEL_BYTES));
            size_t size = 1 + random_below(&random, 8);
            times.count = values.count = 0;
            for (size_t i = 0; i < run.count; i++) {
                for (unsigned j = 0; column == 6 && j < run.frames[i].event_count; j++) {
                    model_event(&run.frames[i], j, &event);
                    add_stop(&times, &values, run.first + i, event.size, true);
                }
                if (column != 6)
                    add_stop(&times, &values, run.first + i,
                             column < 6 ? (uint64_t)run.frames[i].signals[column - 1]
                                        : model_value(&run, i, address, size),
                             false);
            }
            rtr_cursor *cursor;
            assert_ok(column <= 6 ? rtr_cursor_open(trace, column, &cursor, &test_error)
                                  : rtr_cursor_open_memory(trace, address, size, &cursor, &test_error));
            wander(cursor, &times, &values, &random, run.first + run.count);
        }
        rtr_trace_close(trace);
        free(run.frames);
    }
    free(times.items);
    free(values.items);
    rtr_buffer_free(&event);
}

Test(model, a_stream_keeps_its_own_clock)
{
    enum { TICKS = 5000, WIDTH = 2, CHUNK = 1024, FIRST = 70 };
    static int64_t rows[TICKS][WIDTH];
    uint64_t seed = 3;
    for (size_t i = 0; i < TICKS; i++) {
        rows[i][0] = (int64_t)i / 3 - 40;
        rows[i][1] = (int64_t)random_next(&seed);
    }
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create(scratch_path("a.rtr"), 0, &writer, &test_error));
    rtr_column stream = rtr_writer_add_stream(writer, "cycle", (const char *[]){"a", "b"}, WIDTH);
    assert_ok(rtr_writer_end_frame(writer, &test_error));
    for (size_t i = 0; i < TICKS; i += CHUNK)
        rtr_writer_put_rows(writer, stream, FIRST + i, rows[i], RTR_MIN((size_t)CHUNK, TICKS - i));
    assert_ok(rtr_writer_finish(writer, &test_error));
    assert_ok(rtr_trace_open(scratch_path("a.rtr"), &trace, &test_error));
    int64_t value;
    for (size_t i = 0; i < TICKS; i += 37) {
        assert_ok(rtr_trace_read_signal(trace, FIRST + i, stream + i % WIDTH, &value, &test_error));
        cr_assert_eq(value, rows[i][i % WIDTH]);
    }
    assert_fails(rtr_trace_read_signal(trace, FIRST + TICKS, stream, &value, &test_error), "has no cycle 5070");
    rtr_trace_close(trace);
}
