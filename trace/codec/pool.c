#include "trace/codec/pool.h"

#include <string.h>

#define SPECIALISED static inline __attribute__((always_inline))

enum { FILTER_REPEATS = RTR_FILTER_COUNT - 1, MOST_LANES = 4, WORDS_A_MASK = 8 };

/* Takes the bytes as records of several numbers, each of which is predicted from the records before. */
typedef struct predictor {
    unsigned width; /* of a number, in bytes */
    unsigned lanes; /* numbers in a record */
    unsigned order; /* 0 predicts 0, 1 the number before, and 2 goes on in a straight line */
    unsigned tied;  /* so many lanes after the first are expected to miss by as much as the lane before them */
} predictor;

/* Each gets code of its own, which is several times as fast. */
#define EACH_PREDICTOR(DO) \
    DO(1, 1, 4, 0, 0) /* words, such as floats */ \
    DO(2, 1, 1, 1, 0) /* 8-bit sound */ \
    DO(3, 1, 4, 1, 2) /* RGBA pixels */ \
    DO(4, 2, 1, 2, 0) /* 16-bit sound */ \
    DO(5, 2, 2, 1, 1) /* the same in stereo */ \
    DO(6, 2, 2, 2, 1) \
    DO(7, 4, 2, 1, 0) /* floats in stereo */

typedef struct lane_state {
    uint32_t last;
    uint32_t slope;
} lane_state;

SPECIALISED uint32_t predict(predictor how, lane_state lane)
{
    return (how.order > 0 ? lane.last : 0) + (how.order > 1 ? lane.slope : 0);
}

SPECIALISED void subtract(predictor how, const uint8_t *bytes, size_t size, uint8_t *planes)
{
    size_t count = size / how.width / how.lanes;
    lane_state lanes[MOST_LANES] = {{0}};
    for (size_t record = 0; record < count; record++) {
        uint32_t miss_before = 0;
#pragma GCC unroll 4
        for (size_t lane = 0; lane < how.lanes; lane++, bytes += how.width) {
            uint32_t number = (uint32_t)rtr_load_le(bytes, how.width);
            uint32_t miss = number - predict(how, lanes[lane]);
            uint32_t left = miss - (lane <= how.tied ? miss_before : 0);
            uint32_t folded = left << 1 ^ -(left >> (8 * how.width - 1) & 1);
            for (size_t byte = 0; byte < how.width; byte++)
                planes[(lane * how.width + byte) * count + record] = (uint8_t)(folded >> 8 * byte);
            lanes[lane] = (lane_state){number, number - lanes[lane].last};
            miss_before = miss;
        }
    }
}

SPECIALISED void add(predictor how, const uint8_t *planes, size_t size, uint8_t *bytes)
{
    size_t count = size / how.width / how.lanes;
    lane_state lanes[MOST_LANES] = {{0}};
    for (size_t record = 0; record < count; record++) {
        uint32_t miss = 0;
#pragma GCC unroll 4
        for (size_t lane = 0; lane < how.lanes; lane++) {
            uint32_t folded = 0;
            for (size_t byte = 0; byte < how.width; byte++)
                folded |= (uint32_t)planes[(lane * how.width + byte) * count + record] << 8 * byte;
            miss = (folded >> 1 ^ -(folded & 1)) + (lane <= how.tied ? miss : 0);
            uint32_t number = predict(how, lanes[lane]) + miss;
            for (size_t byte = 0; byte < how.width; byte++)
                *bytes++ = (uint8_t)(number >> 8 * byte);
            lanes[lane] = (lane_state){number, number - lanes[lane].last};
        }
    }
}

/* For 16-bit pixels: a bit for each that says whether it differs from the one before, then those that do. */
static size_t drop_repeats(const uint8_t *bytes, size_t size, uint8_t *out)
{
    uint8_t *next = out + size / RTR_FILTER_UNIT;
    uint16_t before = 0;
    for (size_t unit = 0; unit < size / RTR_FILTER_UNIT; unit++) {
        unsigned mask = 0;
#pragma GCC unroll 8
        for (unsigned i = 0; i < WORDS_A_MASK; i++, bytes += sizeof before) {
            uint16_t word;
            memcpy(&word, bytes, sizeof word);
            memcpy(next, &word, sizeof word);
            unsigned differs = word != before;
            mask |= differs << i;
            next += differs * sizeof word;
            before = word;
        }
        out[unit] = (uint8_t)mask;
    }
    return (size_t)(next - out);
}

static void restore_repeats(rtr_reader *reader, size_t size, uint8_t *bytes)
{
    const uint8_t *masks = rtr_read_bytes(reader, size / RTR_FILTER_UNIT);
    size_t count = 0;
    for (size_t unit = 0; masks && unit < size / RTR_FILTER_UNIT; unit++)
        count += (size_t)__builtin_popcount(masks[unit]);
    const uint8_t *words = rtr_read_bytes(reader, count * sizeof(uint16_t));
    if (!masks || reader->failed)
        return;
    static const uint8_t zero[sizeof(uint16_t)];
    for (size_t i = 0, taken = 0; i < size / sizeof zero; i++) {
        taken += masks[i / WORDS_A_MASK] >> i % WORDS_A_MASK & 1;
        memcpy(bytes + i * sizeof zero, taken ? words + (taken - 1) * sizeof zero : zero, sizeof zero);
    }
}

static void end_planes(size_t count, size_t size, rtr_buffer *out, rtr_chunk_parts *parts)
{
    for (size_t plane = 0; plane < count; plane++) {
        out->size += size / count;
        parts->ends[parts->count++] = out->size;
    }
}

void rtr_filter_apply(unsigned filter, const uint8_t *bytes, size_t size, rtr_buffer *out, rtr_chunk_parts *parts)
{
    uint8_t *room = rtr_buffer_room(out, size + size / RTR_FILTER_UNIT);
    if (!room || !size)
        return;
    switch (filter) {
#define SUBTRACT(number, width, lanes, order, tied) \
    case number: \
        subtract((predictor){width, lanes, order, tied}, bytes, size, room); \
        end_planes((size_t)(width) * (lanes), size, out, parts); \
        break;
        EACH_PREDICTOR(SUBTRACT)
    case FILTER_REPEATS:
        end_planes(1, size / RTR_FILTER_UNIT, out, parts);
        end_planes(1, drop_repeats(bytes, size, room) - size / RTR_FILTER_UNIT, out, parts);
        break;
    default:
        memcpy(room, bytes, size);
        end_planes(1, size, out, parts);
    }
}

static void undo_filter(unsigned filter, rtr_reader *reader, size_t size, uint8_t *bytes)
{
    if (filter == FILTER_REPEATS) {
        restore_repeats(reader, size, bytes);
        return;
    }
    const uint8_t *planes = rtr_read_bytes(reader, size);
    if (!planes)
        return;
    switch (filter) {
#define ADD(number, width, lanes, order, tied) \
    case number: \
        add((predictor){width, lanes, order, tied}, planes, size, bytes); \
        break;
        EACH_PREDICTOR(ADD)
    default:
        memcpy(bytes, planes, size);
    }
}

static size_t count_segments(size_t size)
{
    return (size + RTR_POOL_SEGMENT - 1) / RTR_POOL_SEGMENT;
}

/* Neighbouring segments with one filter go through it together. */
static size_t end_of_run(const uint8_t *filters, size_t begin, size_t size)
{
    size_t end = begin;
    while (end < size && filters[end / RTR_POOL_SEGMENT] == filters[begin / RTR_POOL_SEGMENT])
        end += RTR_POOL_SEGMENT;
    return RTR_MIN(end, size);
}

void rtr_pool_encode(const uint8_t *bytes, size_t size, const uint8_t *filters, rtr_buffer *out, rtr_chunk_parts *parts)
{
    size_t filtered = size - size % RTR_FILTER_UNIT;
    out->size = parts->count = 0;
    rtr_buffer_put_varint(out, size);
    rtr_buffer_put(out, filters, count_segments(filtered));
    rtr_buffer_put(out, bytes + filtered, size - filtered);
    for (size_t begin = 0, end; begin < filtered; begin = end) {
        end = end_of_run(filters, begin, filtered);
        rtr_filter_apply(filters[begin / RTR_POOL_SEGMENT], bytes + begin, end - begin, out, parts);
    }
}

static bool malformed(rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_DAMAGED, "its pool of bytes is malformed");
}

bool rtr_pool_decode(const rtr_buffer *contents, rtr_buffer *bytes, rtr_error *error)
{
    rtr_reader reader = rtr_reader_of(contents->data, contents->size);
    uint64_t size = rtr_read_varint(&reader);
    if (size > RTR_MAX_POOL)
        return malformed(error);
    size_t filtered = (size_t)(size - size % RTR_FILTER_UNIT);
    const uint8_t *filters = rtr_read_bytes(&reader, count_segments(filtered));
    const uint8_t *tail = rtr_read_bytes(&reader, size - filtered);
    if (reader.failed)
        return malformed(error);
    bytes->size = 0;
    uint8_t *room = rtr_buffer_room(bytes, (size_t)size);
    if (!room)
        return rtr_fail_memory(error);
    memcpy(room + filtered, tail, (size_t)size - filtered);
    for (size_t begin = 0, end; begin < filtered; begin = end) {
        unsigned filter = filters[begin / RTR_POOL_SEGMENT];
        if (filter >= RTR_FILTER_COUNT)
            return malformed(error);
        end = end_of_run(filters, begin, filtered);
        undo_filter(filter, &reader, end - begin, room + begin);
    }
    if (reader.failed || reader.left)
        return malformed(error);
    bytes->size = (size_t)size;
    return true;
}
