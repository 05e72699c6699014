/* The routines with eight pixels to a group. */
#include "engine/psp/gpu/figure.h"

#if defined(__x86_64__) && !defined(RTR_PORTABLE)

#include "engine/psp/gpu/lanes_avx2.h"

#include "engine/psp/gpu/batch/convert.h"
#include "engine/psp/gpu/batch/paint.h"

const ge_routines *ge_fastest_routines(void)
{
    static const ge_routines routines = {paint_figure, widen_row, scan_out_row};
    return __builtin_cpu_supports("avx2") ? &routines : &ge_portable_routines;
}

#else

const ge_routines *ge_fastest_routines(void)
{
    return &ge_portable_routines;
}

#endif
