/* What the library does with a store that is cut short or read-only, with crashed recordings, and with bad calls. */
#include "tests/trace/model.h"
#include "trace/base/file.h"
#include "trace/base/jobs.h"
#include "trace/store/tables.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE = 4096, NOBODY = 65534 };

TestSuite(mishaps, .timeout = 300);

static void put(rtr_store *store, const char *name, uint64_t seed, size_t frames)
{
    model run = model_make(seed, frames);
    rtr_trace *trace = model_trace(&run);
    assert_ok(rtr_store_put_trace(store, name, true, trace, &test_error));
    rtr_trace_close(trace);
    free(run.frames);
}

static rtr_store *make_store(void)
{
    rtr_store *store;
    assert_ok(rtr_store_open(scratch_path("store"), true, &store, &test_error));
    put(store, "a", 1, 2000);
    return store;
}

static bool reads_whole(const char *name)
{
    rtr_store *store = NULL;
    rtr_trace *trace = NULL;
    bool ok = rtr_store_open(scratch_path("store"), false, &store, &test_error) &&
              rtr_store_open_trace(store, name, &trace, &test_error);
    rtr_store_close(store);
    ok = ok && rtr_trace_check(trace, (rtr_warnings){0}, &test_error);
    rtr_trace_close(trace);
    return ok;
}

Test(mishaps, a_store_cut_anywhere_is_called_damaged)
{
    rtr_store_close(make_store());
    const char *data = scratch_path("store/data.mdb");
    for (off_t size = (off_t)rtr_file_status_of(data).size - PAGE / 2; size >= 0; size -= PAGE / 2) {
        cr_assert_eq(truncate(data, size), 0);
        assert_fails(reads_whole("a"), "data.mdb: damaged");
        cr_assert_eq(test_error.code, RTR_ERROR_DAMAGED);
    }
}

Test(mishaps, a_store_cut_while_it_is_open_fails_each_call)
{
    rtr_store *store = make_store();
    rtr_trace *trace;
    rtr_store_listing *listing;
    assert_ok(rtr_store_open_trace(store, "a", &trace, &test_error));
    for (off_t size = (off_t)3 * PAGE; size >= 0; size -= PAGE) {
        cr_assert_eq(truncate(scratch_path("store/data.mdb"), size), 0);
        uint8_t byte;
        assert_fails(rtr_trace_read_memory(trace, rtr_trace_last_frame(trace), MODEL_LOW, &byte, 1, &test_error),
                     "cut short");
        assert_fails(rtr_store_list(store, &listing, &test_error), "cut short");
        assert_fails(rtr_store_remove(store, "a", &test_error), "cut short");
    }
    rtr_trace_close(trace);
    rtr_store_close(store);
}

/* LMDB leaves such files itself, when the pages at the end were freed before they were ever written. */
Test(mishaps, a_store_that_lacks_only_unused_pages_is_whole)
{
    rtr_store *store = make_store();
    const char *data = scratch_path("store/data.mdb");
    put(store, "b", 2, 9000);
    assert_ok(rtr_store_remove(store, "b", &test_error));
    /* Each change moves the pages that it touches to free ones nearer the start. */
    for (uint64_t seed = 4; seed < 12; seed++)
        put(store, "a", seed, 10);
    cr_assert_eq(truncate(data, (off_t)rtr_file_status_of(data).size - PAGE), 0);
    assert_ok(reads_whole("a"));
    put(store, "c", 3, 9000);
    assert_ok(reads_whole("c"));
    rtr_store_close(store);
}

Test(mishaps, a_read_only_store_is_read_and_refuses_changes)
{
    rtr_store_close(make_store());
    cr_assert_eq(chmod(scratch_path("."), 0755), 0);
    cr_assert_eq(chmod(scratch_path("store/data.mdb"), 0444), 0);
    cr_assert_eq(chmod(scratch_path("store"), 0555), 0);
    /* Root may write anything. */
    uid_t user = geteuid();
    cr_assert(user || seteuid(NOBODY) == 0);
    rtr_store *store = NULL;
    rtr_error refusal = {0};
    bool whole = reads_whole("a") && rtr_store_open(scratch_path("store"), false, &store, &test_error);
    if (whole)
        rtr_store_remove(store, "a", &refusal);
    cr_assert_eq(seteuid(user), 0);
    chmod(scratch_path("store"), 0755);
    rtr_store_close(store);
    assert_ok(whole);
    assert_contains(refusal.message, "Permission denied");
}

static bool read_meanwhile(rtr_transaction *transaction, void *user, rtr_error *error)
{
    (void)transaction;
    (void)error;
    return reads_whole(user);
}

Test(mishaps, a_writer_that_is_stopped_holds_up_no_reader)
{
    rtr_store *store = make_store();
    assert_ok(rtr_store_write(store, read_meanwhile, (char[]){"a"}, &test_error));
    rtr_store_close(store);
}

typedef struct slow_read {
    rtr_store *reader;
    rtr_store *writer;
    rtr_thread *thread;
    _Atomic int writes;
} slow_read;

static void write_often(void *user)
{
    slow_read *self = user;
    rtr_error error;
    while (self->writes < 6 &&
           rtr_store_edit_marker(self->writer, "a", &(rtr_marker_edit){.name = "m", .may_move = true}, &error))
        self->writes++;
}

static bool dawdle(rtr_transaction *transaction, void *user, rtr_error *error)
{
    (void)transaction;
    slow_read *self = user;
    if (!rtr_thread_start(write_often, self, &self->thread, error))
        return false;
    while (!self->writes)
        usleep(1000);
    usleep(300000);
    return self->writes == 1 || rtr_fail(error, RTR_ERROR_INVALID, "%d writes overtook a reader", self->writes);
}

Test(mishaps, a_writer_reuses_no_page_under_a_slow_reader)
{
    slow_read self = {.reader = make_store()};
    assert_ok(rtr_store_open(scratch_path("store"), false, &self.writer, &test_error));
    assert_ok(rtr_store_read(self.reader, dawdle, &self, &test_error));
    rtr_thread_join(self.thread);
    cr_assert_eq(self.writes, 6);
    rtr_store_close(self.reader);
    rtr_store_close(self.writer);
}

static void crash_recording(const char *name, uint64_t seed)
{
    const char *path = scratch_path(name);
    pid_t child = fork();
    if (!child) {
        model run = model_make(seed, 1);
        rtr_writer *writer;
        if (rtr_writer_create(path, 0, &writer, &test_error))
            model_write(&run, writer);
        _exit(0);
    }
    waitpid(child, NULL, 0);
}

static void assert_holds_crash(const char *name, uint64_t seed)
{
    model run = model_make(seed, 1);
    rtr_trace *trace;
    assert_ok(rtr_trace_open(scratch_path(name), &trace, &test_error));
    cr_assert_eq(rtr_trace_get_state(trace), RTR_TRACE_INTERRUPTED);
    model_assert_equal(&run, trace);
    rtr_trace_close(trace);
    free(run.frames);
}

static bool record(const char *name, unsigned flags)
{
    rtr_writer *writer;
    return rtr_writer_create(scratch_path(name), flags, &writer, &test_error) &&
           rtr_writer_end_frame(writer, &test_error) && rtr_writer_finish(writer, &test_error);
}

static void move(const char *from, const char *to)
{
    cr_assert_eq(rename(scratch_path(from), scratch_path(to)), 0);
}

Test(mishaps, a_renamed_crash_keeps_its_frames_whatever_takes_its_old_name)
{
    crash_recording("run.rtr", 1);
    move("run.rtr", "crash.rtr");
    assert_holds_crash("crash.rtr", 1);
    assert_fails(record("run.rtr", 0), "run.rtr.part: it holds the frames of an interrupted recording");

    assert_ok(record("other.rtr", 0));
    move("other.rtr", "run.rtr");
    assert_ok(rtr_file_edit_marker(scratch_path("run.rtr"), &(rtr_marker_edit){.name = "m"}, &test_error));
    rtr_trace *trace;
    assert_ok(rtr_trace_open(scratch_path("run.rtr"), &trace, &test_error));
    assert_ok(rtr_trace_save(trace, scratch_path("run.rtr"), RTR_REPLACE_ANY, &test_error));
    assert_fails(rtr_trace_save(trace, scratch_path("crash.rtr"), RTR_REPLACE_TRACE, &test_error),
                 "not a finished trace");
    rtr_trace_close(trace);
    assert_ok(record("run.rtr", RTR_WRITER_REPLACE));
    assert_holds_crash("crash.rtr", 1);
}

Test(mishaps, crashes_that_swap_names_are_not_mistaken_for_each_other)
{
    crash_recording("a.rtr", 1);
    crash_recording("b.rtr", 2);
    move("a.rtr", "spare");
    move("b.rtr", "a.rtr");
    move("spare", "b.rtr");
    assert_holds_crash("a.rtr", 2);
    assert_holds_crash("b.rtr", 1);
}

Test(mishaps, a_part_opens_without_its_file_and_goes_only_when_asked)
{
    crash_recording("run.rtr", 1);
    cr_assert_eq(unlink(scratch_path("run.rtr")), 0);
    cr_assert_not(record("run.rtr", 0));
    assert_holds_crash("run.rtr.part/", 1);
    assert_ok(record("run.rtr", RTR_WRITER_REPLACE));
    cr_assert_not(rtr_file_exists(scratch_path("run.rtr.part")));
}

Test(mishaps, a_recording_spares_a_file_that_took_its_place)
{
    rtr_writer *writer;
    assert_ok(rtr_writer_create(scratch_path("run.rtr"), 0, &writer, &test_error));
    assert_ok(rtr_writer_end_frame(writer, &test_error));
    assert_fails(record("run.rtr", RTR_WRITER_REPLACE), "being recorded");
    move("run.rtr", "moved.rtr");
    scratch_text("run.rtr", "notes");
    assert_fails(rtr_writer_finish(writer, &test_error), "the frames stay in");
    cr_assert_str_eq(file_contents(scratch_path("run.rtr"), NULL), "notes");
    rtr_trace *trace;
    assert_ok(rtr_trace_open(scratch_path("moved.rtr"), &trace, &test_error));
    rtr_trace_close(trace);
}

enum { MARKS = 40 };

typedef struct sealing {
    const char *path;
    rtr_writer *writer;
    bool done[MARKS + 1];
} sealing;

static void mark_or_seal(void *user, size_t thread, size_t job)
{
    (void)thread;
    sealing *self = user;
    rtr_error error;
    char name[32];
    snprintf(name, sizeof name, "m%zu", job);
    self->done[job] = job == MARKS / 2 ? rtr_writer_finish(self->writer, &error)
                                       : rtr_file_edit_marker(self->path, &(rtr_marker_edit){.name = name}, &error);
}

Test(mishaps, marks_survive_each_other_and_the_sealing_of_their_file)
{
    sealing self = {.path = scratch_path("run.rtr")};
    assert_ok(rtr_writer_create(self.path, 0, &self.writer, &test_error));
    assert_ok(rtr_writer_end_frame(self.writer, &test_error));
    assert_ok(rtr_run_jobs_in_order(8, MARKS + 1, mark_or_seal, NULL, &self, &test_error));
    for (size_t job = 0; job <= MARKS; job++)
        cr_assert(self.done[job], "job %zu", job);
    rtr_trace *trace;
    assert_ok(rtr_trace_open(self.path, &trace, &test_error));
    cr_assert_eq(rtr_trace_get_state(trace), RTR_TRACE_SEALED);
    cr_assert_eq(rtr_trace_marker_count(trace), MARKS);
    rtr_trace_close(trace);
    assert_fails(
        rtr_file_edit_marker(self.path, &(rtr_marker_edit){.name = "late", .has_frame = true, .frame = 1}, &test_error),
        "no frame 1");
}

Test(mishaps, a_column_that_is_not_there_is_an_answer_or_an_error)
{
    model run = model_make(1, 10);
    rtr_trace *trace = model_trace(&run);
    const rtr_column columns[] = {(rtr_column)rtr_trace_column_count(trace), 1 << 24, UINT32_MAX};
    for (size_t i = 0; i < RTR_COUNT(columns); i++) {
        rtr_cursor *cursor;
        cr_assert_null(rtr_trace_column_name(trace, columns[i]));
        cr_assert_eq(rtr_trace_column_kind(trace, columns[i]), RTR_COLUMN_NONE);
        assert_fails(rtr_trace_read_signal(trace, run.first, columns[i], &(int64_t){0}, &test_error), "column");
        assert_fails(rtr_cursor_open(trace, columns[i], &cursor, &test_error), "column");
        for (int events = 0; events < 2; events++) {
            rtr_writer *writer;
            assert_ok(rtr_writer_create(scratch_path("never.rtr"), 0, &writer, &test_error));
            if (events)
                rtr_writer_emit(writer, columns[i], "x", 1);
            else
                rtr_writer_set(writer, columns[i], 1);
            assert_fails(rtr_writer_finish(writer, &test_error), "column");
        }
    }
    rtr_trace_close(trace);
    free(run.frames);
}
