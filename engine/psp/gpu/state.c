/* The engine's state from outside: for the guest's queries and contexts, and for savestates. */
#include "engine/psp/fields.h"
#include "engine/psp/gpu/core.h"

enum { CONTEXT_VERTEX_ADDRESS = 5, CONTEXT_INDEX_ADDRESS, CONTEXT_OFFSET, CONTEXT_COMMANDS = 17 };

/* The commands that a context holds, in its order. The matrices follow them. */
static const struct {
    uint8_t first, last;
} context_ranges[] = {{0x00, 0x02}, {0x10, 0x10}, {0x12, 0x28}, {0x2c, 0x33}, {0x36, 0x38}, {0x42, 0x4d},
                      {0x50, 0x51}, {0x53, 0x58}, {0x5b, 0xb5}, {0xb8, 0xc3}, {0xc5, 0xd0}, {0xd2, 0xe9},
                      {0xeb, 0xec}, {0xee, 0xee}, {0xf0, 0xf6}, {0xf8, 0xf9}};

uint32_t ge_get_command(const ge_engine *ge, uint8_t command)
{
    return (uint32_t)command << GE_COMMAND_SHIFT | ge->registers[command];
}

size_t ge_get_matrix(const ge_engine *ge, ge_matrix matrix, uint32_t values[GE_MATRIX_MAX_SIZE])
{
    size_t start = matrix == GE_MATRIX_TEXTURE ? GE_TEXTURE_MATRIX_START : (size_t)matrix * GE_AFFINE_SIZE;
    size_t count = matrix == GE_MATRIX_PROJECTION ? GE_MATRIX_MAX_SIZE : GE_AFFINE_SIZE;
    memcpy(values, ge->matrices + start, count * sizeof *values);
    return count;
}

static void derive_from_registers(ge_engine *ge)
{
    for (size_t i = 0; i < GE_COMMAND_COUNT; i++)
        ge->registers[i] &= GE_ARGUMENT_MASK;
    for (size_t i = 0; i < GE_MATRIX_VALUES; i++) {
        ge->matrices[i] &= GE_ARGUMENT_MASK;
        ge->matrix_values[i] = ge_argument_float(ge->matrices[i]);
    }
    ge->shader_ready = ge->transform_ready = false;
}

void ge_get_context(const ge_engine *ge, uint32_t offset, uint32_t context[GE_CONTEXT_WORDS])
{
    memset(context, 0, GE_CONTEXT_WORDS * sizeof *context);
    context[CONTEXT_VERTEX_ADDRESS] = ge->vertex_address;
    context[CONTEXT_INDEX_ADDRESS] = ge->index_address;
    context[CONTEXT_OFFSET] = offset;
    uint32_t *next = context + CONTEXT_COMMANDS;
    for (size_t i = 0; i < RTR_COUNT(context_ranges); i++)
        for (unsigned command = context_ranges[i].first; command <= context_ranges[i].last; command++)
            *next++ = ge_get_command(ge, (uint8_t)command);
    memcpy(next, ge->matrices, sizeof ge->matrices);
}

void ge_set_context(ge_engine *ge, const uint32_t context[GE_CONTEXT_WORDS], uint32_t *offset)
{
    ge->vertex_address = context[CONTEXT_VERTEX_ADDRESS];
    ge->index_address = context[CONTEXT_INDEX_ADDRESS];
    *offset = context[CONTEXT_OFFSET];
    const uint32_t *next = context + CONTEXT_COMMANDS;
    for (size_t i = 0; i < RTR_COUNT(context_ranges); i++)
        for (unsigned command = context_ranges[i].first; command <= context_ranges[i].last; command++)
            ge->registers[command] = *next++;
    memcpy(ge->matrices, next, sizeof ge->matrices);
    derive_from_registers(ge);
}

static const psp_field vertex_fields[] = {
    PSP_NUMBERS(ge_vertex, clip),
    PSP_NUMBERS(ge_vertex, screen),
    PSP_NUMBERS(ge_vertex, attributes),
    PSP_BOOL(ge_vertex, outside),
    {0},
};

static const psp_field assembly_fields[] = {
    PSP_NUMBER(ge_assembly, primitive),
    PSP_NUMBER(ge_assembly, features),
    PSP_NUMBER(ge_assembly, count),
    PSP_STRUCTS(ge_assembly, held, vertex_fields),
    {0},
};

static const psp_field fields[] = {
    PSP_NUMBERS(ge_engine, registers),
    PSP_NUMBERS(ge_engine, matrices),
    PSP_NUMBER(ge_engine, vertex_address),
    PSP_NUMBER(ge_engine, index_address),
    PSP_NUMBER(ge_engine, box_hidden),
    PSP_BYTES(ge_engine, clut),
    PSP_STRUCT(ge_engine, assembly, assembly_fields),
    PSP_NUMBERS(ge_engine, latest.values),
    {0},
};

void ge_save(const ge_engine *ge, msgpack_packer *packer)
{
    psp_fields_save(fields, ge, packer);
}

static bool are_finite(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static bool is_finite_vertex(const ge_vertex *vertex)
{
    return are_finite(vertex->clip, RTR_COUNT(vertex->clip)) && are_finite(vertex->screen, RTR_COUNT(vertex->screen)) &&
           are_finite(vertex->attributes, RTR_COUNT(vertex->attributes));
}

bool ge_load(ge_engine *ge, const msgpack_object *state, rtr_error *error)
{
    if (!psp_fields_load(fields, ge, state, error))
        return false;
    if (!are_finite(ge->latest.values, RTR_COUNT(ge->latest.values)) || !is_finite_vertex(&ge->assembly.held[0]) ||
        !is_finite_vertex(&ge->assembly.held[1]))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "a vertex that the GE holds is not finite");
    derive_from_registers(ge);
    return true;
}
