/* A set made of pointer chains, as those of the PS1 and PSP are: the whole `retrace cheevos` process, beside
 * librcheevos's evaluation alone. The game is made up, so that its pointers can be made to move as often as wanted. */
#include "bench/cheevos/table.h"
#include "bench/support/bench.h"
#include "trace/base/buffer.h"
#include "trace/base/file.h"

#include <rcheevos/rc_runtime.h>
#include <retrace/writer.h>
#include <stdio.h>
#include <string.h>

enum { FRAMES = 36000, ACHIEVEMENTS = 70, OWN_RUNS = 5, MEMORY_SIZE = 0x4000 };

/* The root points to one of two scenes, and a scene to one of the actors. */
enum { ROOT = 0x10, SCENES = 0x100, SCENE_SIZE = 0x40, ACTORS = 0x1000, ACTOR_SIZE = 0x200, ACTOR_COUNT = 16 };
enum { SCENE_MODE = 0, SCENE_ACTOR = 4, LEVEL_FRAMES = 600 };

static uint8_t memory[MEMORY_SIZE + sizeof(uint32_t)];
/* The peer's event handler takes no pointer. */
static uint32_t peer_frame;
static uint64_t peer_frame_sum;

static void put_pointer(uint32_t address, uint32_t target)
{
    uint32_t on_bus = 0x80000000 | target;
    memcpy(memory + address, &on_bus, sizeof on_bus);
}

/* The pointers move once in each `period` frames. One field of one actor grows on each frame. */
static void run_game(uint32_t frame, uint32_t period)
{
    uint32_t turn = frame / period;
    uint32_t scene = SCENES + turn % 2 * SCENE_SIZE;
    uint32_t scattered = frame * 2654435761U >> 8;
    if (!frame)
        memset(memory, 0, sizeof memory);
    put_pointer(ROOT, scene);
    put_pointer(scene + SCENE_ACTOR, ACTORS + turn % ACTOR_COUNT * ACTOR_SIZE);
    memory[scene + SCENE_MODE] = (uint8_t)(frame / LEVEL_FRAMES);
    memory[ACTORS + scattered % ACTOR_COUNT * ACTOR_SIZE + scattered / ACTOR_COUNT % ACHIEVEMENTS * 4]++;
}

/* In a late level, a field of the current actor is large. One in ten can be reached. */
static const char *trigger_of(unsigned number)
{
    return bench_format("I:0xW%x_0xH%x>=50_I:0xW%x_I:0xW%x_0xX%x>=%u", ROOT, SCENE_MODE, ROOT, SCENE_ACTOR, 4 * number,
                        number % 10 ? 1000 : 28);
}

static const char *write_set(void)
{
    const char *path = bench_scratch_path("1-User.txt");
    rtr_buffer text = {0};
    rtr_buffer_printf(&text, "1.0\nPointers\n");
    for (unsigned i = 0; i < ACHIEVEMENTS; i++)
        rtr_buffer_printf(&text, "%u:\"%s\":Title\n", i + 1, trigger_of(i));
    bench_require(rtr_buffer_check(&text, &bench_error) &&
                  rtr_file_write(path, true, text.data, text.size, &bench_error));
    rtr_buffer_free(&text);
    return path;
}

static const char *record(uint32_t period)
{
    const char *path = bench_scratch_path(bench_format("every-%u.rtr", period));
    rtr_writer *writer;
    bench_require(rtr_writer_create(path, 0, &writer, &bench_error));
    rtr_writer_add_memory(writer, "ram", 0, memory, MEMORY_SIZE);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        run_game(frame, period);
        bench_require(rtr_writer_end_frame(writer, &bench_error));
    }
    bench_require(rtr_writer_finish(writer, &bench_error));
    return path;
}

static unsigned peek(unsigned address, unsigned size, void *unused)
{
    (void)unused;
    uint32_t value = 0;
    if (address < MEMORY_SIZE)
        memcpy(&value, memory + address, sizeof value);
    return value & UINT32_MAX >> (32 - 8 * size);
}

static void on_event(const rc_runtime_event_t *event)
{
    if (event->type == RC_RUNTIME_EVENT_ACHIEVEMENT_TRIGGERED)
        peer_frame_sum += peer_frame;
}

/* The game's few writes a frame are counted with it. */
static double time_peer(uint32_t period)
{
    rc_runtime_t runtime;
    rc_runtime_init(&runtime);
    for (unsigned i = 0; i < ACHIEVEMENTS; i++)
        bench_require(rc_runtime_activate_achievement(&runtime, i + 1, trigger_of(i), NULL, 0) == RC_OK ||
                      rtr_fail(&bench_error, RTR_ERROR_INVALID, "librcheevos refuses the set"));
    peer_frame_sum = 0;
    double start = bench_thread_time();
    for (peer_frame = 0; peer_frame < FRAMES; peer_frame++) {
        run_game(peer_frame, period);
        rc_runtime_do_frame(&runtime, on_event, peek, NULL, NULL);
    }
    double seconds = bench_thread_time() - start;
    rc_runtime_destroy(&runtime);
    return seconds;
}

static void compare_speed(const char *set, uint32_t period)
{
    const char *trace = record(period);
    const char *output = bench_scratch_path("results");
    double own[OWN_RUNS];
    double peer[OWN_RUNS];
    for (size_t run = 0; run < OWN_RUNS; run++) {
        peer[run] = time_peer(period);
        own[run] = bench_expect(0, bench_retrace(output, "cheevos", "--tsv=achievements", set, trace)).cpu_seconds;
    }
    bench_require((peer_frame_sum && bench_sum_trigger_frames(output) == peer_frame_sum) ||
                  rtr_fail(&bench_error, RTR_ERROR_INVALID, "the two disagree about trigger frames"));
    double own_seconds = bench_median(own, OWN_RUNS);
    double peer_seconds = bench_median(peer, OWN_RUNS);
    printf("pointers move every %3u frames   librcheevos %7.1f ms   retrace %6.1f ms   %5.1f times faster\n", period,
           peer_seconds * 1e3, own_seconds * 1e3, peer_seconds / own_seconds);
}

int main(void)
{
    const char *set = write_set();
    printf("%d achievements behind two pointers, over %d frames\n", ACHIEVEMENTS, FRAMES);
    printf("processor time: rc_runtime_do_frame alone, and the whole retrace process (medians of %d)\n", OWN_RUNS);
    compare_speed(set, LEVEL_FRAMES);
    compare_speed(set, 30);
    compare_speed(set, 1);
    return 0;
}
