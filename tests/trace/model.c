#include "tests/trace/model.h"

#include "trace/model/series.h"

#include <stdlib.h>

enum { ACTORS = 24, LOW_BYTES = MODEL_HOLE - MODEL_LOW, BEHAVIOURS = 6 };

static uint64_t behave(uint64_t *seed, unsigned behaviour, size_t frame, uint64_t old)
{
    switch (behaviour % BEHAVIOURS) {
    case 0:
        return old + 1;
    case 1:
        return frame % 7 ? old : old - 3;
    case 2:
        return random_next(seed);
    case 3:
        return random_below(seed, 900) ? old : random_next(seed);
    case 4:
        return random_below(seed, 4) ? old : random_below(seed, 3) * 80;
    default:
        return old + random_below(seed, 5) - 2;
    }
}

model model_make(uint64_t seed, size_t count)
{
    model run = {.first = seed % 3 ? random_below(&seed, 9000) : 0, .count = count};
    run.frames = calloc(count, sizeof *run.frames);
    cr_assert(run.frames);
    size_t offsets[ACTORS];
    for (size_t i = 0; i < ACTORS; i++)
        offsets[i] = i % 2 ? random_below(&seed, MODEL_BYTES) : 990 + random_below(&seed, 50);
    size_t silence = 0;
    for (size_t index = 0; index < count; index++) {
        model_frame *frame = &run.frames[index];
        if (index)
            *frame = frame[-1];
        frame->event_count = 0;
        if (!silence && !random_below(&seed, 3000))
            silence = random_below(&seed, 9000);
        if (silence && --silence)
            continue;
        for (unsigned i = 0; i < ACTORS; i++)
            frame->memory[offsets[i]] = (uint8_t)behave(&seed, i, index, frame->memory[offsets[i]]);
        for (size_t i = random_below(&seed, 700) ? MODEL_BYTES : 0; i < MODEL_BYTES; i++)
            frame->memory[i] = (uint8_t)random_next(&seed);
        for (unsigned i = 0; i < MODEL_SIGNALS; i++)
            frame->signals[i] = (int64_t)behave(&seed, i + (unsigned)run.first, index, (uint64_t)frame->signals[i]);
        frame->event_count = random_below(&seed, 60) ? 0 : 1 + (unsigned)random_below(&seed, 3);
        frame->event_seed = random_next(&seed);
    }
    return run;
}

uint32_t model_address(size_t offset)
{
    return (uint32_t)(offset < LOW_BYTES ? MODEL_LOW + offset : MODEL_HIGH + offset - LOW_BYTES);
}

uint64_t model_value(const model *run, size_t index, uint32_t address, size_t size)
{
    uint64_t value = 0;
    for (uint32_t byte = address + (uint32_t)size; byte-- > address;) {
        value <<= 8;
        if (byte >= MODEL_LOW && byte < MODEL_HOLE)
            value |= run->frames[index].memory[byte - MODEL_LOW];
        else if (byte >= MODEL_HIGH && byte <= model_address(MODEL_BYTES - 1))
            value |= run->frames[index].memory[byte - MODEL_HIGH + LOW_BYTES];
    }
    return value;
}

void model_event(const model_frame *frame, unsigned number, rtr_buffer *bytes)
{
    uint64_t seed = frame->event_seed + number;
    size_t size = random_below(&seed, random_below(&seed, 12) ? 20 : 50000);
    bytes->size = 0;
    /* Large events differ only at their start, so that they share blocks. */
    for (size_t i = 0; i < size; i++)
        rtr_buffer_put_byte(bytes, (uint8_t)(i < 20 ? random_next(&seed) : i / 3));
}

void model_write(const model *run, rtr_writer *writer)
{
    static const rtr_range ranges[] = {{MODEL_LOW, LOW_BYTES}, {MODEL_HIGH, MODEL_BYTES - LOW_BYTES}};
    static uint8_t memory[MODEL_BYTES];
    rtr_column signals[MODEL_SIGNALS];
    rtr_buffer event = {0};
    rtr_writer_add_ranges(writer, "ram", ranges, RTR_COUNT(ranges), memory);
    for (unsigned i = 0; i < MODEL_SIGNALS; i++)
        signals[i] = rtr_writer_add_signal(writer, test_format("s%u", i));
    rtr_column log = rtr_writer_add_events(writer, "log");
    rtr_writer_skip_to(writer, run->first);
    for (const model_frame *frame = run->frames; frame < run->frames + run->count; frame++) {
        memcpy(memory, frame->memory, sizeof memory);
        for (unsigned i = 0; i < MODEL_SIGNALS; i++)
            rtr_writer_set(writer, signals[i], frame->signals[i]);
        for (unsigned i = 0; i < frame->event_count; i++) {
            model_event(frame, i, &event);
            rtr_writer_emit(writer, log, event.data, event.size);
        }
        if (!rtr_writer_end_frame(writer, &test_error))
            cr_assert_fail("%s", test_error.message);
    }
    rtr_buffer_free(&event);
}

rtr_trace *model_trace(const model *run)
{
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create_memory("model", RTR_EFFORT_QUICK, &writer, &test_error));
    model_write(run, writer);
    assert_ok(rtr_writer_finish_memory(writer, &trace, &test_error));
    return trace;
}

/* Criterion reports each passed assertion to its runner, which is too slow for an inner loop. */
static bool series_matches(const model *run, size_t count, const rtr_series *series, size_t offset, int signal)
{
    size_t entry = 0;
    int64_t before = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t value = signal < 0 ? run->frames[i].memory[offset] : run->frames[i].signals[signal];
        if (i && value == before)
            continue;
        if (entry == series->count || series->times[entry] != run->first + i || series->values[entry++] != value)
            return false;
        before = value;
    }
    return entry == series->count;
}

static bool events_match(const model *run, size_t count, rtr_cursor *cursor)
{
    rtr_buffer expected = {0};
    bool same = true;
    for (size_t i = 0; i < count; i++) {
        for (unsigned number = 0; same && number < run->frames[i].event_count; number++) {
            const void *bytes;
            size_t size;
            model_event(&run->frames[i], number, &expected);
            same = rtr_cursor_next(cursor, &test_error) == RTR_STEP_MOVED &&
                   rtr_cursor_time(cursor) == run->first + i && rtr_cursor_event(cursor, &bytes, &size, &test_error) &&
                   size == expected.size && (!size || memcmp(bytes, expected.data, size) == 0);
        }
    }
    rtr_buffer_free(&expected);
    return same && rtr_cursor_next(cursor, &test_error) == RTR_STEP_END;
}

void model_assert_equal(const model *run, rtr_trace *trace)
{
    uint64_t last = rtr_trace_last_frame(trace);
    size_t count = (size_t)(last - run->first + 1);
    cr_assert_eq(rtr_trace_first_frame(trace), run->first);
    cr_assert_leq(count, run->count);
    rtr_series series = {0};
    for (size_t offset = 0; offset < MODEL_BYTES; offset++)
        if (!rtr_series_load_memory(trace, model_address(offset), 1, run->first, last, &series, &test_error) ||
            !series_matches(run, count, &series, offset, -1))
            cr_assert_fail("byte %zu differs %s", offset, test_error.message);
    rtr_column column;
    for (int signal = 0; signal < MODEL_SIGNALS; signal++) {
        cr_assert(rtr_trace_find_column(trace, test_format("s%d", signal), &column));
        assert_ok(rtr_series_load_signal(trace, column, run->first, last, &series, &test_error));
        cr_assert(series_matches(run, count, &series, 0, signal), "signal %d differs", signal);
    }
    rtr_series_free(&series);
    rtr_cursor *cursor;
    cr_assert(rtr_trace_find_column(trace, "log", &column));
    assert_ok(rtr_cursor_open(trace, column, &cursor, &test_error));
    cr_assert(events_match(run, count, cursor), "the events differ %s", test_error.message);
    rtr_cursor_close(cursor);
    assert_ok(rtr_trace_check(trace, (rtr_warnings){0}, &test_error));
}
