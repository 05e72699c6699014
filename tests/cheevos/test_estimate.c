/* Arithmetic on partly known numbers includes the true result, at the edges that generated logic seldom reaches. */
#include "cheevos/unknown/estimate.h"
#include "tests/support/support.h"

enum { ROUNDS = 200000 };

/* A number and an estimate of it. */
typedef struct sample {
    uint32_t value;
    rtr_estimate estimate;
} sample;

static uint32_t pick(uint64_t *seed)
{
    static const uint32_t edges[] = {0, 0xff, 0xff00, 0x10000, 0x7fffffff, 0xffff0000, UINT32_MAX};
    if (!random_below(seed, 3))
        return (uint32_t)random_below(seed, (uint64_t)1 << (1 + random_below(seed, 32)));
    return edges[random_below(seed, RTR_COUNT(edges))] + (uint32_t)random_below(seed, 5) - 2;
}

static sample make_sample(uint64_t *seed)
{
    uint32_t value = pick(seed);
    uint32_t other = pick(seed);
    rtr_estimate ways[] = {
        rtr_exactly(value),
        rtr_with_loose_bits(value, other, 1),
        rtr_between(RTR_MIN(value, other), RTR_MAX(value, other), 1),
        rtr_either(rtr_exactly(value), rtr_with_loose_bits(other, pick(seed), 1), 1),
    };
    return (sample){value, ways[random_below(seed, RTR_COUNT(ways))]};
}

static void require_within(sample result, const char *what, size_t round)
{
    rtr_estimate estimate = result.estimate;
    bool is_within = result.value >= estimate.low && result.value <= estimate.high;
    bool has_its_bits = !((result.value ^ estimate.low) & ~estimate.loose);
    if (!is_within || !has_its_bits || rtr_is_known(estimate) == estimate.address)
        cr_assert_fail("round %zu: %s gives %x, but its estimate is %x to %x", round, what, result.value, estimate.low,
                       estimate.high);
}

Test(estimate, includes_the_true_result)
{
    uint64_t seed = 21;
    sample last = make_sample(&seed);
    for (size_t round = 0; round < ROUNDS; round++) {
        sample left = round % 2 ? last : make_sample(&seed);
        sample right = make_sample(&seed);
        rtr_operator op = (rtr_operator)random_below(&seed, RTR_OP_AT_LEAST + 1);
        last = (sample){rtr_integer_apply(op, left.value, right.value),
                        rtr_estimate_apply(op, left.estimate, right.estimate)};
        require_within(last, "an operator", round);
        require_within((sample){rtr_decode_bcd(left.value), rtr_estimate_bcd(left.estimate)}, "BCD", round);

        rtr_size size = (rtr_size)random_below(&seed, RTR_SIZE_MBF32_LE + 1);
        rtr_estimate mask = rtr_exactly(UINT32_MAX >> (32 - 8 * rtr_size_bytes(size)));
        rtr_estimate raw = rtr_estimate_apply(RTR_OP_AND, left.estimate, mask);
        require_within((sample){rtr_size_decode(size, left.value & mask.low).bits, rtr_estimate_decode(size, raw)},
                       "a size", round);
    }
}
