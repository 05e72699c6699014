/* The Mersenne Twister MT19937, with the constants of Matsumoto and Nishimura's paper. Its state is in guest memory: an
 * index, and then the words. */
#include "engine/psp/psp.h"

#define SEED_FACTOR 1812433253U
#define TWIST 0x9908b0dfU

enum { WORD_COUNT = 624, MIDDLE = 397 };

static uint32_t word_address(uint32_t context, uint32_t index)
{
    return context + 4 + 4 * (index % WORD_COUNT);
}

static uint32_t seed(psp_machine *psp, uint32_t context, uint32_t first_word)
{
    uint32_t word = first_word;
    psp_write32(psp, context, 0);
    for (uint32_t i = 0; i < WORD_COUNT; i++) {
        psp_write32(psp, word_address(context, i), word);
        word = SEED_FACTOR * (word ^ word >> 30) + i + 1;
    }
    return 0;
}

static uint32_t draw(psp_machine *psp, uint32_t context)
{
    uint32_t index = psp_read32(psp, context) % WORD_COUNT;
    uint32_t joined = (psp_read32(psp, word_address(context, index)) & 0x80000000) |
                      (psp_read32(psp, word_address(context, index + 1)) & INT32_MAX);
    uint32_t word = psp_read32(psp, word_address(context, index + MIDDLE)) ^ joined >> 1 ^ (joined & 1 ? TWIST : 0);
    psp_write32(psp, word_address(context, index), word);
    psp_write32(psp, context, (index + 1) % WORD_COUNT);
    word ^= word >> 11;
    word ^= word << 7 & 0x9d2c5680;
    word ^= word << 15 & 0xefc60000;
    return word ^ word >> 18;
}

static const psp_function functions[] = {
    {"sceKernelUtilsMt19937Init", PSP_RUN(seed), 2, 0, 0},
    {"sceKernelUtilsMt19937UInt", PSP_RUN(draw), 1, 0, 0},
    {"sceMt19937Init", PSP_RUN(seed), 2, 0, 0},
    {"sceMt19937UInt", PSP_RUN(draw), 1, 0, 0},
    {0},
};

const psp_library psp_random_numbers_library = {.name = "random numbers", .functions = functions};
