#include "tests/trace/model.h"
#include "trace/store/store.h"

#include <stdlib.h>
#include <unistd.h>

static rtr_store *store;

static void open_store(void)
{
    assert_ok(rtr_store_open(scratch_path("store"), true, &store, &test_error));
}

static void close_store(void)
{
    rtr_store_close(store);
}

TestSuite(store, .init = open_store, .fini = close_store);

static void record(const char *name, const model *run)
{
    rtr_writer *writer;
    assert_ok(rtr_store_create_writer(store, name, false, &writer, &test_error));
    model_write(run, writer);
    assert_ok(rtr_writer_finish(writer, &test_error));
}

static void assert_holds(const char *name, const model *run)
{
    rtr_trace *trace;
    assert_ok(rtr_store_open_trace(store, name, &trace, &test_error));
    cr_assert_eq(rtr_trace_last_frame(trace), run->first + run->count - 1);
    model_assert_equal(run, trace);
    rtr_trace_close(trace);
}

static uint64_t stored_bytes(size_t expected_entries)
{
    rtr_store_listing *listing;
    assert_ok(rtr_store_list(store, &listing, &test_error));
    cr_assert(!expected_entries || rtr_store_listing_at(listing, expected_entries - 1));
    cr_assert_null(rtr_store_listing_at(listing, expected_entries));
    uint64_t bytes = rtr_store_listing_bytes(listing);
    rtr_store_listing_free(listing);
    return bytes;
}

Test(store, equal_chunks_are_kept_once_and_until_their_last_user_goes)
{
    model run = model_make(3, 9000);
    run.frames[run.count - 1].memory[0]++;
    model shorter = run;
    shorter.count = 8192;
    record("whole", &run);
    uint64_t one = stored_bytes(1);
    record("shorter", &shorter);
    cr_assert_eq(stored_bytes(2), one);
    assert_ok(rtr_store_remove(store, "whole", &test_error));
    cr_assert_lt(stored_bytes(1), one);
    assert_holds("shorter", &shorter);
    assert_ok(rtr_store_remove(store, "shorter", &test_error));
    cr_assert_eq(stored_bytes(0), 0);
    assert_fails(rtr_store_remove(store, "shorter", &test_error), "shorter");
    free(run.frames);
}

Test(store, a_name_is_replaced_only_when_asked_and_only_by_frames)
{
    model first = model_make(1, 50);
    model second = model_make(2, 70);
    rtr_writer *writer;
    record("run", &first);
    cr_assert_not(rtr_store_create_writer(store, "run", false, &writer, &test_error));
    cr_assert_eq(test_error.code, RTR_ERROR_EXISTS);
    assert_ok(rtr_store_create_writer(store, "run", true, &writer, &test_error));
    assert_fails(rtr_writer_finish(writer, &test_error), "no frame");
    assert_holds("run", &first);
    rtr_trace *trace = model_trace(&second);
    assert_ok(rtr_store_put_trace(store, "run", true, trace, &test_error));
    rtr_trace_close(trace);
    assert_holds("run", &second);
    free(first.frames);
    free(second.frames);
}

Test(store, a_recording_can_be_read_and_marked_but_not_removed, .timeout = 120)
{
    model run = model_make(5, 6000);
    rtr_writer *writer;
    rtr_trace *trace = NULL;
    assert_ok(rtr_store_create_writer(store, "live", false, &writer, &test_error));
    model_write(&run, writer);
    while (!trace || rtr_trace_last_frame(trace) < run.first + run.count - 1) {
        rtr_trace_close(trace);
        trace = NULL;
        usleep(20000);
        rtr_store_open_trace(store, "live", &trace, &test_error);
    }
    cr_assert_eq(rtr_trace_get_state(trace), RTR_TRACE_RECORDING);
    assert_ok(rtr_store_edit_marker(store, "live", &(rtr_marker_edit){.name = "seen"}, &test_error));
    assert_fails(rtr_store_remove(store, "live", &test_error), "being recorded");
    assert_ok(rtr_writer_finish(writer, &test_error));
    model_assert_equal(&run, trace);
    rtr_trace_close(trace);

    assert_ok(rtr_store_open_trace(store, "live", &trace, &test_error));
    cr_assert_eq(rtr_trace_get_state(trace), RTR_TRACE_SEALED);
    cr_assert(rtr_trace_find_marker(trace, "seen", &(uint64_t){0}));
    rtr_trace_close(trace);
    free(run.frames);
}
