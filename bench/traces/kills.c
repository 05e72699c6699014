/* A thousand kills at random moments of recording, marking and removal, in one store and in files. */
#include "bench/support/bench.h"
#include "trace/base/file.h"
#include "trace/store/store.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KILLS = 1000, RAM = 4096, MAX_FRAMES = 1 << 16, LONGEST_LIFE_MICROSECONDS = 1300000, FRAME_MICROSECONDS = 50 };

/* When each frame ended, written by the victim. */
static double *frame_times;

static uint8_t byte_at(uint64_t frame)
{
    return (uint8_t)(frame * frame >> 3 | 1);
}

static void record(const char *store_path, const char *file)
{
    static uint8_t ram[RAM];
    rtr_store *store = NULL;
    rtr_writer *writer = NULL;
    bench_require(file ? rtr_writer_create(file, RTR_WRITER_REPLACE, &writer, &bench_error)
                       : rtr_store_open(store_path, true, &store, &bench_error) &&
                             rtr_store_create_writer(store, "victim", true, &writer, &bench_error));
    rtr_writer_add_memory(writer, "ram", 0, ram, sizeof ram);
    for (uint64_t frame = 0; frame < MAX_FRAMES; frame++) {
        ram[frame % RAM] = byte_at(frame);
        bench_require(rtr_writer_end_frame(writer, &bench_error));
        frame_times[frame] = bench_now();
        usleep(FRAME_MICROSECONDS);
    }
}

static void mark_copy_and_remove(const char *store_path)
{
    rtr_store *store = NULL;
    rtr_trace *kept;
    bench_require(rtr_store_open(store_path, true, &store, &bench_error) &&
                  rtr_store_open_trace(store, "kept", &kept, &bench_error));
    for (uint64_t round = 0;; round++) {
        rtr_marker_edit move = {
            .name = "here", .has_frame = true, .frame = round % (rtr_trace_last_frame(kept) + 1), .may_move = true};
        bench_require(rtr_store_edit_marker(store, "kept", &move, &bench_error) &&
                      rtr_store_put_trace(store, "copy", true, kept, &bench_error) &&
                      rtr_store_remove(store, "copy", &bench_error));
    }
}

/* Gives how many frames the trace has, which is 0 if the kill came before its first was saved. */
static uint64_t check(rtr_store *store, const char *file, const char *name)
{
    rtr_trace *trace;
    if (!(file ? rtr_trace_open(file, &trace, &bench_error)
               : rtr_store_open_trace(store, name, &trace, &bench_error))) {
        bench_require(bench_error.code == RTR_ERROR_NOT_FOUND);
        return 0;
    }
    uint64_t last = rtr_trace_last_frame(trace);
    uint8_t byte;
    bench_require(rtr_trace_check(trace, (rtr_warnings){0}, &bench_error) &&
                  rtr_trace_read_memory(trace, last, last % RAM, &byte, 1, &bench_error) &&
                  (byte == byte_at(last) || rtr_fail(&bench_error, RTR_ERROR_DAMAGED, "a wrong value survived")));
    rtr_trace_close(trace);
    return last + 1;
}

/* Gives the age of the oldest frame that was lost. */
static double kill_once(int round, const char *store_path, const char *file)
{
    bool recording = round % 4 < 2;
    file = round % 4 == 1 ? file : NULL;
    for (size_t i = 0; i < MAX_FRAMES; i++)
        frame_times[i] = 0;
    pid_t victim = fork();
    if (!victim && recording)
        record(store_path, file);
    else if (!victim)
        mark_copy_and_remove(store_path);
    if (!victim)
        _exit(1);
    usleep((useconds_t)random() % (!recording ? 20000 : round % 40 < 2 ? LONGEST_LIFE_MICROSECONDS : 400000));
    kill(victim, SIGKILL);
    double death = bench_now();
    int status;
    waitpid(victim, &status, 0);
    rtr_store *store = NULL;
    bench_require((WIFSIGNALED(status) || rtr_fail(&bench_error, RTR_ERROR_SYSTEM, "a victim ended by itself")) &&
                  rtr_store_open(store_path, false, &store, &bench_error));
    uint64_t saved = check(store, file, recording ? "victim" : "copy");
    bench_require(check(store, NULL, "kept") &&
                  (file || !recording || !saved || rtr_store_remove(store, "victim", &bench_error)));
    rtr_store_close(store);
    if (file)
        unlink(file);
    return recording && frame_times[saved] > 0 ? death - frame_times[saved] : 0;
}

static void keep_a_trace(const char *store_path)
{
    rtr_store *store = NULL;
    rtr_writer *writer = NULL;
    uint8_t ram[RAM] = {0};
    bench_require(rtr_store_open(store_path, true, &store, &bench_error) &&
                  rtr_store_create_writer(store, "kept", false, &writer, &bench_error));
    rtr_writer_add_memory(writer, "ram", 0, ram, sizeof ram);
    for (uint64_t frame = 0; frame < 10000; frame++) {
        ram[frame % RAM] = byte_at(frame);
        bench_require(rtr_writer_end_frame(writer, &bench_error));
    }
    bench_require(rtr_writer_finish(writer, &bench_error));
    rtr_store_close(store);
}

int main(void)
{
    const char *store_path = bench_scratch_path("store");
    frame_times =
        mmap(NULL, (MAX_FRAMES + 1) * sizeof *frame_times, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bench_require(frame_times != MAP_FAILED || rtr_fail_memory(&bench_error));
    keep_a_trace(store_path);
    double worst = 0;
    for (int round = 0; round < KILLS; round++) {
        double age = kill_once(round, store_path, bench_scratch_path("victim.rtr"));
        worst = RTR_MAX(worst, age);
    }
    printf("%d kills: every trace opened and checked clean; the oldest lost frame was %.2f s old\n", KILLS, worst);
    return worst > 1;
}
