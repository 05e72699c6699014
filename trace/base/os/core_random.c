/* Traces of cores that call rand() rest on glibc's sequence, so every system gives that one. Each number is the sum of
 * those 3 and 31 places before it, without its lowest bit. The first 31 come from Park and Miller's generator. */
#include "trace/base/os/system.h"

enum { LONG_LAG = 31, SHORT_LAG = 3, DISCARDED = 310, MULTIPLIER = 16807 };

static uint32_t recent[LONG_LAG];
static unsigned position;

int rtr_core_random(void)
{
    uint32_t *oldest = &recent[(position + SHORT_LAG) % LONG_LAG];
    *oldest += recent[position];
    position = (position + 1) % LONG_LAG;
    return (int)(*oldest >> 1);
}

void rtr_core_random_seed(unsigned seed)
{
    recent[0] = seed ? seed : 1;
    for (unsigned i = 1; i < LONG_LAG; i++) {
        int64_t next = (int64_t)(int32_t)recent[i - 1] * MULTIPLIER % INT32_MAX;
        recent[i] = (uint32_t)(next < 0 ? next + INT32_MAX : next);
    }
    position = 0;
    for (unsigned i = 0; i < DISCARDED; i++)
        rtr_core_random();
}
