#include "tests/trace/bulk.h"

#include "trace/read/playhead.h"

#include <stdlib.h>

enum { WAVES = 4, LONGEST_FILE = 20000, STATE_NOISE = 3001 };

/* Noise, or a slow wave in numbers of 1, 2 or 4 bytes. */
static void load_file(bulk_run *run, uint8_t *bytes, size_t size)
{
    size_t width = (size_t)1 << random_below(&run->seed, WAVES) >> 1;
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) {
        if (!width || i % width == 0)
            value += (uint32_t)random_below(&run->seed, width ? 5 : 256);
        bytes[i] = (uint8_t)(value >> 8 * (width ? i % width : 0));
    }
}

static void use_heap(bulk_run *run)
{
    size_t size = 1 + random_below(&run->seed, LONGEST_FILE);
    size_t room = BULK_BYTES - BULK_HEAP - size;
    uint8_t *heap = run->memory + BULK_HEAP;
    uint8_t *target = heap + (random_below(&run->seed, 8) ? random_below(&run->seed, room) : room);
    if (random_below(&run->seed, 3))
        load_file(run, target, size);
    else
        memmove(target, heap + random_below(&run->seed, room), size);
}

static void scroll(bulk_run *run)
{
    enum { PIXEL = 2, STEP = 37 * PIXEL };
    uint8_t *screen = run->memory + BULK_SCREEN;
    memmove(screen, screen + STEP, BULK_SCREEN_BYTES - STEP);
    for (size_t i = BULK_SCREEN_BYTES - STEP; i < BULK_SCREEN_BYTES; i++)
        screen[i] = i % 6 < PIXEL ? (uint8_t)random_next(&run->seed) : screen[i - PIXEL];
}

void bulk_step(bulk_run *run)
{
    run->frame++;
    if (random_below(&run->seed, 8))
        scroll(run);
    if (!random_below(&run->seed, 3))
        use_heap(run);
    for (uint32_t i = 0; i < 512; i++)
        run->memory[BULK_COUNTERS + i] += (uint8_t)(i * i * 31 >> 3 | 1);
    run->memory[BULK_VARIABLES + random_below(&run->seed, 9000)] ^= (uint8_t)(1 << random_below(&run->seed, 8));
}

bulk_run bulk_begin(uint64_t seed, uint64_t first_frame)
{
    bulk_run run = {seed, first_frame, calloc(BULK_BYTES, 1)};
    cr_assert(run.memory);
    load_file(&run, run.memory + 100, LONGEST_FILE);
    for (size_t i = 0; i < BULK_SCREEN_BYTES / 64; i++)
        scroll(&run);
    return run;
}

void bulk_state(const bulk_run *run, rtr_buffer *state)
{
    static const unsigned swaps[] = {0, 1, 3};
    unsigned swap = swaps[run->frame / BULK_KEYFRAME_PERIOD % RTR_COUNT(swaps)];
    uint64_t seed = 5;
    state->size = 0;
    rtr_buffer_put_varint(state, run->frame * run->frame);
    for (size_t i = 0; i < STATE_NOISE; i++)
        rtr_buffer_put_byte(state, (uint8_t)random_next(&seed));
    uint8_t *room = rtr_buffer_room(state, BULK_BYTES);
    cr_assert(room);
    for (size_t i = 0; i < BULK_BYTES - BULK_BYTES % 4; i++)
        room[i] = run->memory[i ^ swap];
    room[BULK_SCREEN + 1000] ^= 1;
    state->size += BULK_BYTES - BULK_BYTES % 4;
    rtr_buffer_put_le(state, run->seed, sizeof run->seed);
}

void bulk_write(const bulk_desc *desc, rtr_writer *writer)
{
    bulk_run run = bulk_begin(desc->seed, desc->first);
    rtr_buffer state = {0};
    rtr_writer_add_memory(writer, "ram", 0, run.memory, BULK_BYTES);
    rtr_column keyframes = rtr_writer_add_events(writer, "keyframe");
    rtr_writer_flag(writer, keyframes, RTR_COLUMN_ASIDE);
    rtr_writer_skip_to(writer, desc->first);
    for (; run.frame < desc->first + desc->frames; bulk_step(&run)) {
        if (run.frame % BULK_KEYFRAME_PERIOD == 0) {
            bulk_state(&run, &state);
            rtr_writer_emit(writer, keyframes, state.data, state.size);
        }
        uint8_t flip = desc->flipped && run.frame == desc->flip_frame;
        run.memory[desc->flipped] ^= flip;
        assert_ok(rtr_writer_end_frame(writer, &test_error));
        run.memory[desc->flipped] ^= flip;
    }
    rtr_buffer_free(&state);
    free(run.memory);
}

rtr_trace *bulk_trace(const bulk_desc *desc, rtr_effort effort)
{
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create_memory("bulk", effort, &writer, &test_error));
    bulk_write(desc, writer);
    assert_ok(rtr_writer_finish_memory(writer, &trace, &test_error));
    return trace;
}

static bool has_same_state(const bulk_run *run, rtr_trace *trace)
{
    uint64_t found;
    assert_ok(rtr_trace_find_event(trace, "keyframe", run->frame, &found, &test_error));
    if (found != run->frame)
        return false;
    rtr_buffer states[2] = {{0}};
    bulk_state(run, &states[0]);
    assert_ok(rtr_trace_read_event(trace, "keyframe", run->frame, &found, &states[1], &test_error));
    cr_assert(states[0].size == states[1].size && !memcmp(states[0].data, states[1].data, states[0].size));
    rtr_buffer_free(&states[0]);
    rtr_buffer_free(&states[1]);
    return true;
}

/* Its offsets rise, and are just those that changed. */
static void assert_advances(rtr_playhead *playhead, const bulk_run *run, uint8_t *followed)
{
    const uint32_t *offsets;
    size_t count;
    assert_ok(rtr_playhead_advance(playhead, run->frame, &offsets, &count, &test_error));
    bool is_right = true;
    for (size_t i = 0; i < count; i++) {
        is_right &= followed[offsets[i]] != run->memory[offsets[i]] && (!i || offsets[i - 1] < offsets[i]);
        followed[offsets[i]] = rtr_playhead_bytes(playhead)[offsets[i]];
    }
    cr_assert(is_right && !memcmp(followed, run->memory, BULK_BYTES), "frame %d", (int)run->frame);
}

size_t bulk_assert_equal(const bulk_desc *desc, rtr_trace *trace)
{
    bulk_run run = bulk_begin(desc->seed, desc->first);
    uint8_t *bytes = malloc(BULK_BYTES);
    uint8_t *followed = malloc(BULK_BYTES);
    cr_assert(bytes && followed);
    memcpy(followed, run.memory, BULK_BYTES);
    rtr_playhead *playhead;
    assert_ok(rtr_playhead_open(trace, 0, run.frame, &playhead, &test_error));
    size_t states = 0;
    for (; run.frame <= rtr_trace_last_frame(trace); bulk_step(&run)) {
        assert_ok(rtr_trace_read_memory(trace, run.frame, 0, bytes, BULK_BYTES, &test_error));
        cr_assert(!memcmp(bytes, run.memory, BULK_BYTES), "frame %d", (int)run.frame);
        if (run.frame > desc->first)
            assert_advances(playhead, &run, followed);
        states += has_same_state(&run, trace);
    }
    rtr_playhead_close(playhead);
    free(followed);
    free(bytes);
    free(run.memory);
    return states;
}
