/* write_filters FILE: a trace with the encodings that our test programs do not call for. */
#include "trace/codec/pool.h"
#include "trace/read/inspect.h"
#include "trace/write/emit.h"

enum { PART = 2048, SIZE = 128 << 10 };

static uint32_t next_random(void)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return state >> 24;
}

typedef struct wave {
    uint32_t levels[2];
    uint32_t slope;
} wave;

static uint32_t walk(wave *sound, size_t lane)
{
    return sound->levels[lane] += next_random();
}

static uint32_t glide(wave *sound)
{
    sound->slope += next_random() % 8 * 16 - 56;
    return (sound->levels[0] += sound->slope) & 0xffff;
}

/* The next word of what each filter is best at. */
static uint32_t next_word(unsigned filter, wave *sound, size_t index)
{
    uint32_t noise = 0;
    for (int i = 0; i < 4; i++)
        noise = noise << 8 | next_random();
    switch (filter) {
    case 1:
        return (noise & 0x1f1f1f1f) + 0xc0804000;
    case 2: {
        uint32_t word = 0;
        for (int i = 0; i < 32; i += 8)
            word |= ((sound->levels[0] += noise >> i & 3) & 0xff) << i;
        return word;
    }
    case 3:
        return (walk(sound, 0) & 0xff) * 0x010101;
    case 4: {
        uint32_t first = glide(sound);
        return first | glide(sound) << 16;
    }
    case 5:
        return (walk(sound, 0) * 7 & 0xffff) * 0x10001;
    case 6:
        return glide(sound) * 0x10001;
    case 7:
        return walk(sound, index % 2) + (uint32_t)(index % 2) * 0x3456789;
    case 8: {
        uint32_t before = sound->levels[0];
        if (index % 3 == 0 || next_random() % 4 == 0)
            sound->levels[0] = noise & 0xffff;
        return before | sound->levels[0] << 16;
    }
    default:
        return noise;
    }
}

static void fill(unsigned filter, uint8_t *group)
{
    wave sound = {{0}, 0};
    for (size_t i = 0; i < RTR_MAX_GROUP / sizeof(uint32_t); i++) {
        uint32_t word = next_word(filter, &sound, i);
        for (size_t byte = 0; byte < sizeof word; byte++)
            *group++ = (uint8_t)(word >> 8 * byte);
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
