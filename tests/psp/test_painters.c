/* Every way of drawing gives the same bytes. */
#include "tests/psp/scenes.h"
#include "tests/support/support.h"
#include "trace/base/hash.h"

#include <inttypes.h>

enum { SCENE_COUNT = 150 };

static void expect_general_results(uint64_t first_seed, ge_options options)
{
    for (uint64_t seed = first_seed; seed < first_seed + SCENE_COUNT; seed++)
        cr_assert_eq(play_scene(seed, options), play_scene(seed, (ge_options){.path = GE_PATH_GENERAL}),
                     "seed %" PRIu64, seed);
}

Test(painters, the_fastest_equals_the_general_one)
{
    expect_general_results(1000, (ge_options){.path = GE_PATH_FASTEST});
}

Test(painters, the_portable_equals_the_general_one)
{
    expect_general_results(2000, (ge_options){.path = GE_PATH_PORTABLE});
}

Test(painters, two_threads_equal_one)
{
    expect_general_results(3000, (ge_options){.threads = 2});
}

Test(painters, five_threads_equal_one)
{
    expect_general_results(4000, (ge_options){.threads = 5});
}

Test(painters, the_limits_of_the_queue_and_the_cache_change_nothing)
{
    for (unsigned seed = 0; seed < 4; seed++) {
        ge_options options = {.threads = seed + 1, .path = seed == 2 ? GE_PATH_PORTABLE : GE_PATH_FASTEST};
        cr_assert_eq(play_crowded_scene(seed, options), play_crowded_scene(seed, (ge_options){.path = GE_PATH_GENERAL}),
                     "seed %u", seed);
    }
}

/* The value is what the GE of 0.1.0 gives. If it changes, traces that users have kept no longer replay. */
Test(painters, the_pixels_are_those_of_the_first_release)
{
    uint64_t all = 0;
    for (uint64_t seed = 0; seed < SCENE_COUNT; seed++) {
        uint64_t hash = play_scene(seed, (ge_options){0});
        all = rtr_hash_more(all, &hash, sizeof hash);
    }
    cr_assert_eq(all, 0xe85dbfc5a6fae09dU, "it is %#" PRIx64, all);
}
