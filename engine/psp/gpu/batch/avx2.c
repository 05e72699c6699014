/* The quick painter with eight pixels to a group. */
#include "engine/psp/gpu/figure.h"

#if defined(__x86_64__) && !defined(RTR_PORTABLE)

#include "engine/psp/gpu/lanes_avx2.h"

#include "engine/psp/gpu/batch/paint.h"

ge_painter ge_avx2_painter(void)
{
    return __builtin_cpu_supports("avx2") ? paint_figure : NULL;
}

#else

ge_painter ge_avx2_painter(void)
{
    return NULL;
}

#endif
