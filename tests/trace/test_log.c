/* Logs, whose lines are stored as columns of numbers. */
#include "tests/support/support.h"
#include "trace/compare/diff.h"
#include "trace/read/inspect.h"
#include "trace/write/emit.h"

#include <inttypes.h>

enum { FRAMES = 5000 };

static void put_random_line(uint64_t *seed, rtr_buffer *line)
{
    static const char *const words[] = {"open", "(",    ", ", ") = ", "00",       "0", "0a",
                                        "FF",   "face", "g1", "_1",   "\xc3\xa9", " ", "11112222333344445"};
    line->size = 0;
    rtr_buffer_printf(line, "%s", "");
    for (uint64_t left = random_below(seed, 8); left; left--) {
        if (random_below(seed, 3))
            rtr_buffer_printf(line, "%s", words[random_below(seed, RTR_COUNT(words))]);
        else
            rtr_buffer_printf(line, " %" PRIx64 " ", random_next(seed) >> random_below(seed, 64));
    }
}

static void put_call(uint64_t *seed, rtr_buffer *line)
{
    line->size = 0;
    rtr_buffer_printf(line, "advance(7, %" PRIx64 ") = 0", *seed += 24);
}

static rtr_trace *write_lines(unsigned flags, void (*put_line)(uint64_t *, rtr_buffer *))
{
    rtr_writer *writer;
    assert_ok(rtr_writer_create_memory("lines", RTR_EFFORT_QUICK, &writer, &test_error));
    rtr_column column = rtr_writer_add_events(writer, "calls");
    rtr_writer_flag(writer, column, flags);
    rtr_buffer line = {0};
    uint64_t seed = 1;
    for (unsigned frame = 0; frame < FRAMES; frame++) {
        for (unsigned i = 0; i < frame % 5; i++) {
            put_line(&seed, &line);
            rtr_writer_emit(writer, column, line.data, line.size);
        }
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    rtr_buffer_free(&line);
    rtr_trace *trace;
    assert_ok(rtr_writer_finish_memory(writer, &trace, &test_error));
    return trace;
}

Test(log, any_lines_read_back_as_the_same_events)
{
    rtr_trace *plain = write_lines(0, put_random_line);
    rtr_trace *log = write_lines(RTR_COLUMN_LOG, put_random_line);
    bool differs;
    assert_ok(rtr_trace_diff(plain, log, &differs, &(uint64_t){0}, &test_error));
    cr_assert_not(differs);
    rtr_trace_close(plain);
    rtr_trace_close(log);
}

Test(log, numbers_that_rise_steadily_take_almost_no_room)
{
    rtr_trace *plain = write_lines(0, put_call);
    rtr_trace *log = write_lines(RTR_COLUMN_LOG, put_call);
    cr_assert_lt(20 * rtr_trace_column_bytes(log, 0), rtr_trace_column_bytes(plain, 0));
    rtr_trace_close(plain);
    rtr_trace_close(log);
}

Test(log, a_damaged_chunk_is_refused_or_stays_within_its_frames)
{
    rtr_trace *log = write_lines(RTR_COLUMN_LOG, put_random_line);
    const rtr_chunk *chunk = rtr_trace_chunk_at(log, 0, RTR_GROUP_EVENTS, FRAMES);
    rtr_buffer bytes = {0};
    rtr_event_chunk events = {0};
    assert_ok(rtr_trace_load_chunk(log, chunk, &bytes, &test_error));
    uint64_t seed = 2;
    unsigned refused = 0;
    for (int trial = 0; trial < 200; trial++) {
        uint8_t *byte = bytes.data + random_below(&seed, bytes.size);
        uint8_t flip = (uint8_t)random_next(&seed);
        *byte ^= flip;
        refused += !rtr_log_decode(bytes.data, bytes.size, chunk->first, chunk->last, &events, &test_error);
        *byte ^= flip;
        if (events.events.count)
            cr_assert_leq(events.events.items[events.events.count - 1].frame, chunk->last);
    }
    cr_assert_gt(refused, 0);
    assert_fails(rtr_log_decode(bytes.data, bytes.size - 2, chunk->first, chunk->last, &events, &test_error),
                 "malformed");
    rtr_event_chunk_free(&events);
    rtr_buffer_free(&bytes);
    rtr_trace_close(log);
}
