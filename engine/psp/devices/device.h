/* What the devices' libraries share. */
#ifndef RTR_ENGINE_PSP_DEVICES_DEVICE_H
#define RTR_ENGINE_PSP_DEVICES_DEVICE_H

#include "engine/psp/psp.h"
#include "trace/base/float_bits.h"

/* For a function whose result is a float: `return psp_float_result(psp, value);` */
static inline uint32_t psp_float_result(psp_machine *psp, float value)
{
    psp->cpu.context.f[0] = bits_of(value);
    return psp->cpu.context.f[0];
}

static inline bool psp_is_within(uint32_t value, int32_t low, int32_t high)
{
    return (int32_t)value >= low && (int32_t)value <= high;
}

#endif
