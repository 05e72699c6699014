/* The engine's state from outside: for the guest's queries and contexts, and for savestates. */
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

/* Each is saved under its name as an array of unsigned numbers; a float is saved as its bits. */
typedef struct field {
    const char *name;
    size_t offset, count;
    enum { WORDS, FLOATS, FLAG } kind;
} field;

#define FIELD(name, member, kind) \
    { \
        name, offsetof(ge_engine, member), (sizeof(((ge_engine *)0)->member) + 3) / 4, kind \
    }

static const field fields[] = {
    FIELD("registers", registers, WORDS),
    FIELD("matrices", matrices, WORDS),
    FIELD("vertex_address", vertex_address, WORDS),
    FIELD("index_address", index_address, WORDS),
    FIELD("box_hidden", box_hidden, WORDS),
    FIELD("clut", clut, WORDS),
    FIELD("latest_vertex", latest.values, FLOATS),
    FIELD("primitive", assembly.primitive, WORDS),
    FIELD("features", assembly.features, WORDS),
    FIELD("vertex_count", assembly.count, WORDS),
    FIELD("first_clip", assembly.held[0].clip, FLOATS),
    FIELD("first_screen", assembly.held[0].screen, FLOATS),
    FIELD("first_attributes", assembly.held[0].attributes, FLOATS),
    FIELD("first_outside", assembly.held[0].outside, FLAG),
    FIELD("second_clip", assembly.held[1].clip, FLOATS),
    FIELD("second_screen", assembly.held[1].screen, FLOATS),
    FIELD("second_attributes", assembly.held[1].attributes, FLOATS),
    FIELD("second_outside", assembly.held[1].outside, FLAG),
};

void ge_save(const ge_engine *ge, msgpack_packer *packer)
{
    msgpack_pack_map(packer, RTR_COUNT(fields));
    for (const field *each = fields; each < fields + RTR_COUNT(fields); each++) {
        rtr_pack_text(packer, each->name);
        msgpack_pack_array(packer, each->count);
        for (size_t i = 0; i < each->count; i++) {
            uint32_t word = 0;
            memcpy(&word, (const uint8_t *)ge + each->offset + i * sizeof word, each->kind == FLAG ? 1 : sizeof word);
            msgpack_pack_uint32(packer, word);
        }
    }
}

bool ge_load(ge_engine *ge, const msgpack_object *state, rtr_error *error)
{
    for (const field *each = fields; each < fields + RTR_COUNT(fields); each++) {
        const msgpack_object *array = rtr_unpack_field(state, each->name);
        for (size_t i = 0; i < each->count; i++) {
            uint64_t value;
            if (!rtr_unpack_uint(rtr_unpack_item(array, i), &value) || value > (each->kind == FLAG ? 1 : UINT32_MAX) ||
                (each->kind == FLOATS && !isfinite(ge_float_of((uint32_t)value))))
                return rtr_fail(error, RTR_ERROR_DAMAGED, "the GE's '%s' is missing or out of range", each->name);
            memcpy((uint8_t *)ge + each->offset + i * sizeof(uint32_t), &value,
                   each->kind == FLAG ? 1 : sizeof(uint32_t));
        }
    }
    derive_from_registers(ge);
    return true;
}
