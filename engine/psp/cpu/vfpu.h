/* What the VFPU's files share: its register file seen as vectors and matrices, and the operand prefixes. */
#ifndef RTR_ENGINE_PSP_CPU_VFPU_H
#define RTR_ENGINE_PSP_CPU_VFPU_H

#include "engine/psp/cpu/floats.h"
#include "engine/psp/cpu/instruction.h"

#define VD(word) BITS(word, 0, 7)
#define VS(word) BITS(word, 8, 7)
#define VT(word) BITS(word, 16, 7)
#define VECTOR_SIZE(word) (1 + BITS(word, 7, 1) + 2 * BITS(word, 15, 1))

enum { VFPU_LANES = 4, VFPU_TRANSPOSED = 0x20, VFPU_NAN = 0x7f800001, VFPU_ONE = 0x3f800000 };

typedef struct psp_vector {
    uint32_t lanes[VFPU_LANES];
} psp_vector;

/* The VFPU has no denormals, and one NaN. */
static inline float vfpu_value(uint32_t bits)
{
    return float_of(bits & FLOAT_EXPONENT ? bits : bits & FLOAT_SIGN);
}

static inline uint32_t vfpu_result(double value)
{
    return isnan(value) ? VFPU_NAN : bits_of(vfpu_value(bits_of((float)value)));
}

void psp_vfpu_reset(psp_context *context);
/* One lane of one vector of a matrix; a lone vector is the matrix's vector 0. */
uint32_t *psp_vfpu_lane(psp_context *context, uint32_t name, uint32_t size, uint32_t vector, uint32_t lane);

/* An instruction's operands through their prefixes. Lanes past the size are 0. */
psp_vector psp_vfpu_source(psp_context *context, uint32_t word, uint32_t size);
psp_vector psp_vfpu_target(psp_context *context, uint32_t word, uint32_t size);
void psp_vfpu_write(psp_context *context, uint32_t name, uint32_t size, psp_vector value);
void psp_vfpu_clear_prefixes(psp_context *context);
void psp_vfpu_set_control(psp_context *context, uint32_t index, uint32_t value);

uint32_t psp_vfpu_clamp(uint32_t bits, float least);
uint32_t psp_vfpu_dot(psp_vector a, psp_vector b, uint32_t size);
uint32_t psp_vfpu_multiply(uint32_t a, uint32_t b);
uint32_t psp_vfpu_least(uint32_t a, uint32_t b);
uint32_t psp_vfpu_greatest(uint32_t a, uint32_t b);

bool psp_vfpu_unary(psp_context *context, uint32_t word);
bool psp_vfpu_convert(psp_context *context, uint32_t word);
bool psp_vfpu_pack_colours(psp_context *context, uint32_t word);
bool psp_vfpu_matrix(psp_context *context, uint32_t word);

#endif
