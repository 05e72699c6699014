/* write_filters FILE: a trace with the encodings that our test programs do not call for. */
#include "trace/codec/pool.h"
#include "trace/read/inspect.h"
#include "trace/write/emit.h"

#include <string.h>

enum { PART = 2048, SIZE = 128 << 10 };

static uint32_t next_random(void)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return state >> 24;
}

static void put_number(uint8_t *bytes, uint32_t number, size_t width)
{
    for (size_t i = 0; i < width; i++)
        bytes[i] = (uint8_t)(number >> 8 * i);
}

/* What each filter is best at. */
static void fill(unsigned filter, uint8_t *bytes)
{
    static const size_t widths[RTR_FILTER_COUNT] = {1, 4, 1, 4, 2, 4, 4, 4, 2};
    uint32_t levels[2] = {0};
    uint32_t slopes[2] = {0};
    for (size_t i = 0; i < PART / widths[filter]; i++) {
        uint32_t noise = next_random();
        size_t lane = filter == 7 ? i % 2 : 0;
        slopes[lane] += noise % 8 * 16 - 56;
        const uint32_t steps[RTR_FILTER_COUNT] = {
            0, 0, noise % 4, noise, slopes[0], noise << 8, slopes[0], noise, noise % 3 ? 0 : noise * 259};
        uint32_t level = levels[lane] += steps[filter];
        uint32_t stereo = (level & 0xffff) | (level + 12345) << 16;
        uint32_t pixel = (level & 0xff) | ((level + 9) & 0xff) << 8 | ((level + 70) & 0xff) << 16;
        const uint32_t numbers[RTR_FILTER_COUNT] = {noise,  noise % 2 | next_random() % 2 << 9 | next_random() << 16,
                                                    level,  pixel,
                                                    level,  stereo,
                                                    stereo, level + (uint32_t)lane * 0x3456789,
                                                    level};
        put_number(bytes + i * widths[filter], numbers[filter], widths[filter]);
    }
}

static bool write_frames(rtr_writer *writer, rtr_error *error)
{
    static uint8_t memory[SIZE];
    static const unsigned swaps[] = {0, 1, 3};
    rtr_writer_add_memory(writer, "ram", 0, memory, sizeof memory);
    rtr_column keyframes = rtr_writer_add_events(writer, "keyframe");
    rtr_writer_flag(writer, keyframes, RTR_COLUMN_ASIDE);
    for (unsigned filter = 0; filter < RTR_FILTER_COUNT; filter++) {
        uint8_t *group = memory + (size_t)filter * RTR_MAX_GROUP;
        uint8_t state[2 * PART] = {0};
        fill(filter, group);
        fill(filter, group + PART);
        for (size_t i = 0; i < PART; i++)
            state[i] = memory[i ^ swaps[filter % RTR_COUNT(swaps)]];
        rtr_writer_skip_to(writer, (uint64_t)filter * RTR_SPAN_FRAMES);
        rtr_writer_emit(writer, keyframes, state, sizeof state);
        if (!rtr_writer_end_frame(writer, error))
            return false;
    }
    return true;
}

static bool check_filters(rtr_trace *trace, rtr_error *error)
{
    enum { FIRST_FILTER = 2 }; /* after the pool's size */
    size_t count;
    const rtr_chunk *pools = rtr_trace_chunks(trace, 0, RTR_GROUP_POOLS, &count);
    rtr_buffer contents = {0};
    unsigned seen = 0;
    for (size_t i = 0; i < count && rtr_trace_load_chunk(trace, &pools[i], &contents, error); i++)
        seen |= 1U << contents.data[FIRST_FILTER];
    rtr_buffer_free(&contents);
    return seen == (1U << RTR_FILTER_COUNT) - 1 ||
           rtr_fail(error, RTR_ERROR_INVALID, "only filters 0x%x were chosen", seen);
}

int main(int argc, char **argv)
{
    rtr_error error = {.message = "usage: write_filters FILE"};
    rtr_writer *writer = NULL;
    rtr_trace *trace = NULL;
    bool ok = argc == 2 && rtr_writer_create(argv[1], 0, &writer, &error) && write_frames(writer, &error);
    if (writer)
        ok = rtr_writer_finish(writer, &error) && ok;
    ok = ok && rtr_trace_open(argv[1], &trace, &error) && check_filters(trace, &error);
    rtr_trace_close(trace);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    return !ok;
}
