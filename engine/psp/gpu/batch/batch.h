/* The quick painter. It collects groups of a figure's pixels, from as many rows as it takes, and passes the whole batch
 * through each stage that the state needs. So a stage is a short loop that decides nothing for each pixel, and the
 * usual states have stages of their own. It gives the bytes of fragment.c, and is compiled once for each width of
 * group. */
#ifndef RTR_ENGINE_PSP_GPU_BATCH_BATCH_H
#define RTR_ENGINE_PSP_GPU_BATCH_BATCH_H

#include "engine/psp/gpu/filter.h"
#include "engine/psp/gpu/pixel.h"

/* A batch takes whole rows until it has enough groups. */
enum { BATCH_ENOUGH = 32, BATCH_ROOM = BATCH_ENOUGH + GE_MAX_ROWS / LANE_COUNT };

/* How far below a row memory is prefetched. */
enum { ROWS_AHEAD = 4 };

/* The alpha of a packed pixel. */
enum { ALPHA_BITS = ~GE_ARGUMENT_MASK };

typedef struct batch {
    const ge_shader *shader;
    ge_planes planes;
    bool has_one_color, tests_depth;
    lanes one_color;
    int32_t alignment; /* of a group's first column */

    bool filter_varies;
    filter_choice filter;   /* unless it varies */
    ptrdiff_t texels_ahead; /* bytes from a texel to that of the pixel ROWS_AHEAD below */
    bool divides;           /* by Q */
    bool follows_rows;      /* T is the same along each span */
    bool is_unscaled;       /* and S moves by one texel of level 0 */

    size_t span_count, count;
    ge_span spans[BATCH_ENOUGH];
    const ge_span *span_of[BATCH_ROOM];
    group_place places[BATCH_ROOM];
    float_lanes steps[BATCH_ROOM];
    lanes alive[BATCH_ROOM], depths[BATCH_ROOM];
    lanes colors[BATCH_ROOM], texels[BATCH_ROOM]; /* as 8888 */
} batch;

/* Rows lie too far apart for the host to foresee them. The address need not be valid. */
LANES_INLINE void prefetch(const void *base, ptrdiff_t offset)
{
    __builtin_prefetch((const void *)((uintptr_t)base + (uintptr_t)offset));
}

/* Of the first corner, as 8888. */
LANES_INLINE lanes first_color(const ge_figure *figure)
{
    float_lanes channels = {0};
    memcpy(&channels, figure->values[0] + GE_RED, 4 * sizeof(float));
    word_lanes bytes = (word_lanes)lanes_from_floats(channels, 0, GE_CHANNEL_MAX);
    return lanes_of((int32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16 | bytes[3] << 24));
}

/* Every test of a pixel asks whether a number is in an interval, which takes one comparison without a branch. */
typedef struct interval {
    word_lanes bias;
    lanes limit;
} interval;

/* It may wrap around, and leaves out at least one number. */
LANES_INLINE interval interval_of(int32_t first, uint32_t count)
{
    return (interval){(word_lanes)lanes_of(INT32_MIN) - (uint32_t)first, lanes_of((int32_t)count) ^ INT32_MIN};
}

LANES_INLINE lanes is_within(lanes values, interval range)
{
    return (lanes)((word_lanes)values + range.bias) < range.limit;
}

/* Of the differences between two numbers of up to 24 bits that pass the comparison. */
LANES_INLINE interval passing_differences(uint32_t comparison)
{
    enum { REACH = 1 << 24 };
    static const struct {
        int32_t first;
        uint32_t count;
    } intervals[] = {[GE_NEVER] = {0, 0},         [GE_ALWAYS] = {-REACH, 2 * REACH},
                     [GE_EQUAL] = {0, 1},         [GE_NOT_EQUAL] = {1, UINT32_MAX},
                     [GE_LESS] = {-REACH, REACH}, [GE_LESS_OR_EQUAL] = {-REACH, REACH + 1},
                     [GE_GREATER] = {1, REACH},   [GE_GREATER_OR_EQUAL] = {0, REACH}};
    return interval_of(intervals[comparison].first, intervals[comparison].count);
}

#endif
