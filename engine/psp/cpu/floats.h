/* Floating point that is the same on every host: only operations that IEEE 754 defines exactly are used, and no NaN
 * that the host makes is let through. */
#ifndef RTR_ENGINE_PSP_CPU_FLOATS_H
#define RTR_ENGINE_PSP_CPU_FLOATS_H

#include "trace/base/float_bits.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

_Static_assert(FLT_EVAL_METHOD == 0, "the PSP needs a host that does not compute floats with excess precision");

/* In the order of the FPU's control register, and of both units' conversion instructions. */
typedef enum psp_rounding { PSP_ROUND_NEAREST, PSP_ROUND_TO_ZERO, PSP_ROUND_UP, PSP_ROUND_DOWN } psp_rounding;

/* Saturates, and takes NaN for the largest integer. */
uint32_t psp_round_to_integer(double value, psp_rounding rounding);

/* The VFPU measures angles in quarter turns. */
double psp_sine(double quarter_turns);
double psp_cosine(double quarter_turns);
double psp_arcsine(double value);
double psp_exp2(double value);
double psp_log2(double value);

uint32_t psp_float_from_half(uint32_t half);
uint32_t psp_half_from_float(uint32_t bits);

#endif
