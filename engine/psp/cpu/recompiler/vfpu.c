/* The VFPU's busiest instructions: sums, products and transforms, when no prefix is set and no lane comes out as NaN.
 * Cold code hands those cases to C, and C runs the other instructions. */
#include "engine/psp/cpu/vfpu.h"

#include "engine/psp/cpu/recompiler/translator.h"

enum { RESULT = XMM0, HIGH_RESULT = XMM1, FIRST = XMM2, SECOND = XMM3, SCRATCH = XMM4 };

/* Orders for X64_PSHUFD. */
enum { ALL_LOWEST_LANE = 0x00, LOW_HALF_TWICE = 0x44, HIGH_HALF_TWICE = 0xee, ROTATE_LANES = 0x39 };

/* A vector's places among the VFPU's registers. */
typedef struct lanes {
    uint32_t size;
    uint32_t indices[VFPU_LANES];
} lanes;

static lanes vector_of(uint32_t name, uint32_t size, uint32_t vector)
{
    lanes found = {.size = size};
    for (uint32_t lane = 0; lane < size; lane++)
        found.indices[lane] = psp_vfpu_index(name, size, vector, lane);
    return found;
}

static x64_operand lane_of(lanes vector, uint32_t lane)
{
    return PSP_IN_CONTEXT(v, vector.indices[lane]);
}

static bool is_whole_column(lanes vector)
{
    return vector.size == VFPU_LANES && vector.indices[3] == vector.indices[0] + 3;
}

static void shuffle(x64_code *hot, unsigned to, unsigned from, uint32_t order)
{
    x64_between(hot, X64_PSHUFD, to, from);
    x64_byte(hot, order);
}

/* Lanes past the size are 0. */
static void gather(x64_code *hot, unsigned xmm, lanes vector)
{
    if (is_whole_column(vector)) {
        x64_emit(hot, X64_MOVUPS, xmm, lane_of(vector, 0));
        return;
    }
    x64_emit(hot, X64_MOVSS, xmm, lane_of(vector, vector.size - 1));
    for (uint32_t lane = vector.size - 1; lane-- > 0;) {
        enum { SHIFT_LANES_UP = 0x93 };
        shuffle(hot, xmm, xmm, SHIFT_LANES_UP);
        x64_emit(hot, X64_MOVSS, SCRATCH, lane_of(vector, lane));
        x64_between(hot, X64_ORPS, xmm, SCRATCH);
    }
}

static void scatter(x64_code *hot, lanes vector, unsigned xmm)
{
    if (is_whole_column(vector)) {
        x64_emit(hot, X64_MOVUPS_STORE, xmm, lane_of(vector, 0));
        return;
    }
    for (uint32_t lane = 0; lane < vector.size; lane++) {
        if (lane)
            shuffle(hot, xmm, xmm, ROTATE_LANES);
        x64_emit(hot, X64_MOVSS_STORE, xmm, lane_of(vector, lane));
    }
}

/* A lane whose exponent is 0 keeps only its sign. */
static void flush_denormals(const psp_translator *translator, unsigned xmm)
{
    x64_code *hot = translator->hot;
    x64_between(hot, X64_MOVAPS, SCRATCH, xmm);
    x64_emit(hot, X64_ANDPS, SCRATCH, psp_gateway_lanes(translator->gateway, PSP_LANES_EXPONENT));
    x64_emit(hot, X64_PCMPEQD, SCRATCH, psp_gateway_lanes(translator->gateway, PSP_LANES_ZERO));
    x64_emit(hot, X64_ANDPS, SCRATCH, psp_gateway_lanes(translator->gateway, PSP_LANES_MAGNITUDE));
    x64_between(hot, X64_ANDNPS, SCRATCH, xmm);
    x64_between(hot, X64_MOVAPS, xmm, SCRATCH);
}

static void read_values(const psp_translator *translator, unsigned xmm, lanes vector)
{
    gather(translator->hot, xmm, vector);
    flush_denormals(translator, xmm);
}

static void write_result(const psp_translator *translator, lanes vector)
{
    x64_code *hot = translator->hot;
    x64_between(hot, X64_MOVAPS, SCRATCH, RESULT);
    x64_between(hot, X64_PS | X64_FCMP, SCRATCH, SCRATCH);
    x64_byte(hot, X64_IS_UNORDERED);
    x64_between(hot, X64_MOVMSKPS, RAX, SCRATCH);
    x64_test(hot, x64_register(RAX), (1U << vector.size) - 1);
    psp_execute_if(translator, X64_NOT_EQUAL);
    flush_denormals(translator, RESULT);
    scatter(hot, vector, RESULT);
}

static void require_plain_prefixes(const psp_translator *translator)
{
    static const uint32_t plain[] = {VFPU_PLAIN_PREFIX, VFPU_PLAIN_PREFIX, 0};
    for (uint32_t i = 0; i < RTR_COUNT(plain) && !translator->facts.has_plain_prefixes; i++) {
        x64_with_constant(translator->hot, X64_CMP, PSP_IN_CONTEXT(vfpu_control, i), plain[i]);
        psp_execute_if(translator, X64_NOT_EQUAL);
    }
}

static void combine_lanes(const psp_translator *translator, uint32_t opcode, uint32_t word)
{
    uint32_t size = VECTOR_SIZE(word);
    bool scales = VFPU_OPERATION(word) == VSCL;
    read_values(translator, RESULT, vector_of(VS(word), size, 0));
    read_values(translator, SECOND, vector_of(VT(word), scales ? 1 : size, 0));
    if (scales)
        shuffle(translator->hot, SECOND, SECOND, ALL_LOWEST_LANE);
    x64_between(translator->hot, X64_PS | opcode, RESULT, SECOND);
    write_result(translator, vector_of(VD(word), size, 0));
}

/* As in psp_vfpu_dot, products are doubles, and are added to zero from the first to the last. */
static void dot(const psp_translator *translator, uint32_t word)
{
    x64_code *hot = translator->hot;
    uint32_t size = VECTOR_SIZE(word);
    read_values(translator, FIRST, vector_of(VS(word), size, 0));
    read_values(translator, SECOND, vector_of(VT(word), size, 0));
    x64_between(hot, X64_XORPS, RESULT, RESULT);
    for (uint32_t lane = 0; lane < size; lane++) {
        if (lane) {
            shuffle(hot, FIRST, FIRST, ROTATE_LANES);
            shuffle(hot, SECOND, SECOND, ROTATE_LANES);
        }
        x64_between(hot, X64_CVTPS2PD, HIGH_RESULT, FIRST);
        x64_between(hot, X64_CVTPS2PD, SCRATCH, SECOND);
        x64_between(hot, X64_SD | X64_FMUL, SCRATCH, HIGH_RESULT);
        x64_between(hot, X64_SD | X64_FADD, RESULT, SCRATCH);
    }
    x64_between(hot, X64_CVTPD2PS, RESULT, RESULT);
    write_result(translator, vector_of(VD(word), 1, 0));
}

static void add_products(x64_code *hot, unsigned sum, bool has_factor)
{
    x64_between(hot, X64_CVTPS2PD, SCRATCH, FIRST);
    if (has_factor)
        x64_between(hot, X64_PD | X64_FMUL, SCRATCH, SECOND);
    x64_between(hot, X64_PD | X64_FADD, sum, SCRATCH);
}

/* The dot products of all the matrix's vectors, side by side. Factors past their size are 1. */
static void transform(const psp_translator *translator, lanes result, uint32_t matrix, lanes factors)
{
    x64_code *hot = translator->hot;
    x64_between(hot, X64_XORPS, RESULT, RESULT);
    x64_between(hot, X64_XORPS, HIGH_RESULT, HIGH_RESULT);
    for (uint32_t lane = 0; lane < result.size; lane++) {
        lanes terms = {.size = result.size};
        for (uint32_t vector = 0; vector < terms.size; vector++)
            terms.indices[vector] = psp_vfpu_index(matrix, result.size, vector, lane);
        read_values(translator, FIRST, terms);
        bool has_factor = lane < factors.size;
        if (has_factor) {
            read_values(translator, SECOND, (lanes){1, {factors.indices[lane]}});
            x64_between(hot, X64_CVTPS2PD, SECOND, SECOND);
            shuffle(hot, SECOND, SECOND, LOW_HALF_TWICE);
        }
        add_products(hot, RESULT, has_factor);
        shuffle(hot, FIRST, FIRST, HIGH_HALF_TWICE);
        add_products(hot, HIGH_RESULT, has_factor);
    }
    x64_between(hot, X64_CVTPD2PS, RESULT, RESULT);
    x64_between(hot, X64_CVTPD2PS, HIGH_RESULT, HIGH_RESULT);
    x64_between(hot, X64_MOVLHPS, RESULT, HIGH_RESULT);
    write_result(translator, result);
}

static void transform_vector(const psp_translator *translator, uint32_t word)
{
    uint32_t size = BITS(word, 23, 3) + 1;
    lanes factors = vector_of(VT(word), size, 0);
    if (VECTOR_SIZE(word) < size)
        factors.size--;
    transform(translator, vector_of(VD(word), size, 0), VS(word), factors);
}

static void multiply_matrices(const psp_translator *translator, uint32_t word)
{
    uint32_t size = VECTOR_SIZE(word);
    for (uint32_t vector = 0; vector < size; vector++)
        transform(translator, vector_of(VD(word), size, vector), VS(word), vector_of(VT(word), size, vector));
}

static void move_with_sign(const psp_translator *translator, uint32_t word)
{
    x64_code *hot = translator->hot;
    gather(hot, RESULT, vector_of(VS(word), VECTOR_SIZE(word), 0));
    if (RT(word) == VABS)
        x64_emit(hot, X64_ANDPS, RESULT, psp_gateway_lanes(translator->gateway, PSP_LANES_MAGNITUDE));
    else if (RT(word) == VNEG)
        x64_emit(hot, X64_XORPS, RESULT, psp_gateway_lanes(translator->gateway, PSP_LANES_SIGN));
    scatter(hot, vector_of(VD(word), VECTOR_SIZE(word), 0), RESULT);
}

static void add(const psp_translator *translator, uint32_t word)
{
    combine_lanes(translator, X64_FADD, word);
}

static void subtract(const psp_translator *translator, uint32_t word)
{
    combine_lanes(translator, X64_FSUB, word);
}

static void multiply(const psp_translator *translator, uint32_t word)
{
    combine_lanes(translator, X64_FMUL, word);
}

static void divide(const psp_translator *translator, uint32_t word)
{
    combine_lanes(translator, X64_FDIV, word);
}

typedef void translation(const psp_translator *translator, uint32_t word);

static bool share_matrix(uint32_t name, uint32_t other)
{
    return BITS(name, 2, 3) == BITS(other, 2, 3);
}

static translation *translation_of(uint32_t word)
{
    enum { MATRIX = OP_MATRIX << 3, UNARY = OP_VECTOR_UNARY << 3 };
    switch (VFPU_OPERATION(word)) {
    /* clang-format off */
    case VADD: return add;
    case VSUB: return subtract;
    case VMUL: case VSCL: return multiply;
    case VDIV: return divide;
    case VDOT: return dot;
    case MATRIX + VTFM2: case MATRIX + VTFM3: case MATRIX + VTFM4: return transform_vector;
    /* clang-format on */
    case MATRIX + VMMUL:
        /* The product is written a vector at a time, so it must not spoil its factors. */
        return share_matrix(VD(word), VS(word)) || share_matrix(VD(word), VT(word)) ? NULL : multiply_matrices;
    case UNARY:
        return RS(word) == LANEWISE && RT(word) <= VNEG ? move_with_sign : NULL;
    default:
        return NULL;
    }
}

static void move_with_cpu(const psp_translator *translator, uint32_t word)
{
    x64_operand lane = lane_of(vector_of(VD(word), 1, 0), 0);
    if (RS(word) == COP_MTV)
        x64_move(translator->hot, lane, psp_general(RT(word)));
    else if (RT(word))
        x64_move(translator->hot, psp_general(RT(word)), lane);
}

bool psp_translate_vfpu(psp_translator *translator, uint32_t word)
{
    /* Whether an instruction exists depends on its word alone. */
    if (!psp_vfpu_execute(&(psp_context){0}, word))
        return false;
    translation *translate = translation_of(word);
    if (OPCODE(word) == OP_COP2 && !BITS(word, 7, 1)) {
        move_with_cpu(translator, word);
    } else if (translate) {
        require_plain_prefixes(translator);
        translate(translator, word);
        psp_emit_cold_execute(translator, word);
        translator->facts.has_plain_prefixes = true;
    } else {
        psp_emit_execute(translator, translator->hot, word);
        translator->facts.has_plain_prefixes = false;
    }
    return true;
}
