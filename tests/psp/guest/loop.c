/* An integer loop for the benchmark: shifts, a multiplication, a load, a store and a branch on the data. */
#include "tests/psp/guest/runtime.h"

enum { TABLE_SIZE = 4096, ROUNDS = 40000000 };

static uint32_t table[TABLE_SIZE];

void run(const char *program_path)
{
    (void)program_path;
    uint32_t state = 1;
    uint32_t sum = 0;
    for (uint32_t i = 0; i < ROUNDS; i++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        sum += table[state % TABLE_SIZE] * i;
        if (state & 7)
            table[i % TABLE_SIZE] = sum + state;
    }
    print("%x\n", sum);
}
