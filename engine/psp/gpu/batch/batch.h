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

/* The alpha of a packed pixel. */
enum { ALPHA_BITS = ~GE_ARGUMENT_MASK };

typedef struct batch {
    const ge_shader *shader;
    ge_planes planes;
    bool is_affine, has_one_color, tests_depth;
    int32_t alignment;    /* of a group's first column */
    filter_choice filter; /* where it is the same everywhere */
    bool filter_varies;
    lanes one_color;

    size_t span_count, count;
    ge_span spans[BATCH_ENOUGH];
    const ge_span *span_of[BATCH_ROOM];
    group_place places[BATCH_ROOM];
    float_lanes steps[BATCH_ROOM];
    lanes alive[BATCH_ROOM], depths[BATCH_ROOM];
    lanes colors[BATCH_ROOM], texels[BATCH_ROOM]; /* as 8888 */
} batch;

/* A comparison without branches: its answer is that for equal numbers, flipped when they are less or greater. */
typedef struct comparer {
    lanes when_equal, flips_when_less, flips_when_greater;
} comparer;

LANES_INLINE comparer comparer_for(uint32_t comparison)
{
    lanes zero = lanes_of(0), one = lanes_of(1), when_equal = compare(comparison, zero, zero);
    return (comparer){when_equal, compare(comparison, zero, one) ^ when_equal,
                      compare(comparison, one, zero) ^ when_equal};
}

LANES_INLINE lanes apply_comparer(comparer test, lanes a, lanes b)
{
    return test.when_equal ^ ((a < b) & test.flips_when_less) ^ ((a > b) & test.flips_when_greater);
}

#endif
