/* What the VFPU's files share: its register file seen as vectors and matrices, and the operand prefixes. */
#ifndef RTR_ENGINE_PSP_CPU_VFPU_H
#define RTR_ENGINE_PSP_CPU_VFPU_H

#include "engine/psp/cpu/floats.h"
#include "engine/psp/cpu/instruction.h"

#define VD(word) BITS(word, 0, 7)
#define VS(word) BITS(word, 8, 7)
#define VT(word) BITS(word, 16, 7)
#define VECTOR_SIZE(word) (1 + BITS(word, 7, 1) + 2 * BITS(word, 15, 1))
#define VFPU_OPERATION(word) ((word) >> 23)

enum { VFPU_LANES = 4, VFPU_TRANSPOSED = 0x20, VFPU_PLAIN_PREFIX = 0xe4, VFPU_NAN = 0x7f800001, VFPU_ONE = 0x3f800000 };

/* VFPU_OPERATION: an opcode with the three bits after it. */
enum {
    VADD = OP_VECTOR_ADD << 3,
    VSUB,
    VSBN,
    VDIV = VADD + 7,
    VMUL = OP_VECTOR_MULTIPLY << 3,
    VDOT,
    VSCL,
    VHDP = VMUL + 4,
    VCRS,
    VDET,
    VCMP = OP_VECTOR_COMPARE << 3,
    VMIN = VCMP + 2,
    VMAX,
    VSCMP = VCMP + 5,
    VSGE,
    VSLT,
};

/* Those three bits under OP_MATRIX. */
enum { VMMUL, VTFM2, VTFM3, VTFM4, VMSCL, VCROSS };

/* The rs field under OP_VECTOR_UNARY. */
enum { LANEWISE, CONVERSION, ACROSS_LANES, VCST, VF2IN = 16, VF2ID = 19, VI2F, VCMOV, VWBN = 24 };

/* The rt field under LANEWISE. */
enum { VMOV, VABS, VNEG, VIDT, VSAT0, VSAT1, VZERO, VONE };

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

/* One lane of one vector of a matrix; a lone vector is the matrix's vector 0. */
static inline uint32_t psp_vfpu_index(uint32_t name, uint32_t size, uint32_t vector, uint32_t lane)
{
    uint32_t first = size == 1 ? BITS(name, 5, 2) : size == 3 ? BITS(name, 6, 1) : BITS(name, 6, 1) * 2;
    uint32_t along = (first + lane) % VFPU_LANES;
    uint32_t across = (name + vector) % VFPU_LANES;
    bool transposed = size > 1 && name & VFPU_TRANSPOSED;
    uint32_t matrix = BITS(name, 2, 3) * VFPU_LANES * VFPU_LANES;
    return matrix + (transposed ? along * VFPU_LANES + across : across * VFPU_LANES + along);
}

static inline uint32_t *psp_vfpu_lane(psp_context *context, uint32_t name, uint32_t size, uint32_t vector,
                                      uint32_t lane)
{
    return &context->v[psp_vfpu_index(name, size, vector, lane)];
}

void psp_vfpu_reset(psp_context *context);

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
