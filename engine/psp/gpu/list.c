/* The command processor: flow control, and the commands that set state. */
#include "engine/psp/gpu/core.h"

enum { WORD_SIZE = 4, BONE_INDEX_MASK = 127, MATRIX_INDEX_MASK = 15, CYCLES_PER_COMMAND = 1 };

/* The register before each data command counts the values; those past the matrix's end are dropped. */
static void upload_matrix_value(ge_engine *ge, unsigned command, uint32_t start, uint32_t size, uint32_t index_mask)
{
    uint32_t index = ge->registers[command - 1] & index_mask;
    ge->registers[command - 1] = (index + 1) & index_mask;
    if (index >= size || ge->matrices[start + index] == ge->registers[command])
        return;
    ge->matrices[start + index] = ge->registers[command];
    ge->matrix_values[start + index] = ge_register_float(ge, command);
    ge->transform_ready = false;
}

static inline void set_command(ge_engine *ge, uint32_t word)
{
    unsigned command = word >> GE_COMMAND_SHIFT;
    uint32_t argument = word & GE_ARGUMENT_MASK;
    bool governs_pixels = (command >= GE_REGION_END && command <= GE_ENABLE_LOGIC) ||
                          (command >= GE_FRAME_ADDRESS && command < GE_TRANSFER_START);
    /* Without a branch, which the host could not predict. */
    ge->shader_ready &= !(governs_pixels & (ge->registers[command] != argument));
    ge->registers[command] = argument;
    switch (command) {
    case GE_BONE_DATA:
        upload_matrix_value(ge, command, 0, GE_WORLD_START, BONE_INDEX_MASK);
        break;
    case GE_WORLD_DATA:
        upload_matrix_value(ge, command, GE_WORLD_START, GE_AFFINE_SIZE, MATRIX_INDEX_MASK);
        break;
    case GE_VIEW_DATA:
        upload_matrix_value(ge, command, GE_VIEW_START, GE_AFFINE_SIZE, MATRIX_INDEX_MASK);
        break;
    case GE_PROJECTION_DATA:
        upload_matrix_value(ge, command, GE_PROJECTION_START, GE_MATRIX_MAX_SIZE, MATRIX_INDEX_MASK);
        break;
    case GE_TEXTURE_MATRIX_DATA:
        upload_matrix_value(ge, command, GE_TEXTURE_MATRIX_START, GE_AFFINE_SIZE, MATRIX_INDEX_MASK);
        break;
    default:
        break;
    }
}

void ge_set_command(ge_engine *ge, uint32_t word)
{
    set_command(ge, word);
}

static void draw(ge_engine *ge, unsigned command, uint32_t argument)
{
    ge->cycle_limit = ge->cycles + GE_COMMAND_CYCLE_LIMIT;
    ge->first_row = INT32_MAX;
    ge->last_row = 0;
    ge->strips_ready = ge->lamps_ready = 0;
    ge_prepare_transform(ge);
    if (command == GE_PRIMITIVE)
        ge_draw_vertices(ge, argument);
    else if (command == GE_IMMEDIATE_VERTEX)
        ge_draw_immediate(ge, argument);
    else if (command == GE_BOUNDING_BOX)
        ge_test_bounding_box(ge, argument);
    else
        ge_draw_patch(ge, argument, command == GE_SPLINE);
    if (ge->first_row > ge->last_row)
        return;
    ge_report_vram_write(ge, ge_drawn_frame(ge));
    ge_report_vram_write(ge, ge_drawn_depth(ge));
}

static uint32_t address_of(const ge_engine *ge, const ge_cursor *cursor, uint32_t argument)
{
    return ((ge_field(ge->registers[GE_BASE], 16, 4) << 24 | argument) + cursor->offset) & GE_ADDRESS_MASK;
}

/* The cursor is already past the word. GE_STOP_BUDGET means that the list goes on. */
static ge_stop_reason execute(ge_engine *ge, ge_cursor *cursor, uint32_t word)
{
    unsigned command = word >> GE_COMMAND_SHIFT;
    uint32_t argument = word & GE_ARGUMENT_MASK;
    set_command(ge, word);
    switch (command) {
    case GE_VERTEX_ADDRESS:
        ge->vertex_address = address_of(ge, cursor, argument);
        break;
    case GE_INDEX_ADDRESS:
        ge->index_address = address_of(ge, cursor, argument);
        break;
    case GE_PRIMITIVE:
    case GE_BEZIER:
    case GE_SPLINE:
    case GE_BOUNDING_BOX:
    case GE_IMMEDIATE_VERTEX:
        draw(ge, command, argument);
        break;
    case GE_JUMP:
    case GE_JUMP_IF_HIDDEN:
        if (command == GE_JUMP || ge->box_hidden)
            cursor->next = address_of(ge, cursor, argument);
        break;
    case GE_CALL:
        if (cursor->depth >= GE_CALL_DEPTH) {
            cursor->next -= WORD_SIZE;
            return GE_STOP_FAULT;
        }
        cursor->returns[cursor->depth] = cursor->next;
        cursor->return_offsets[cursor->depth++] = cursor->offset;
        cursor->next = address_of(ge, cursor, argument);
        break;
    case GE_RETURN:
        if (cursor->depth > 0 && cursor->depth <= GE_CALL_DEPTH) {
            cursor->next = cursor->returns[--cursor->depth];
            cursor->offset = cursor->return_offsets[cursor->depth];
        }
        break;
    case GE_END:
        return GE_STOP_END;
    case GE_OFFSET:
        cursor->offset = argument << 8;
        break;
    case GE_ORIGIN:
        cursor->offset = cursor->next - WORD_SIZE;
        break;
    case GE_CLUT_LOAD:
        ge_load_clut(ge);
        break;
    case GE_TRANSFER_START:
        ge_transfer(ge);
        break;
    default:
        break;
    }
    return GE_STOP_BUDGET;
}

ge_stop ge_run(ge_engine *ge, ge_cursor *cursor, uint64_t budget)
{
    enum { WORD_ADDRESS_MASK = GE_ADDRESS_MASK & ~(WORD_SIZE - 1) };
    ge_stop_reason reason = GE_STOP_BUDGET;
    ge->cycles = ge->primitives = 0;
    while (reason == GE_STOP_BUDGET && ge->cycles < budget) {
        cursor->next &= WORD_ADDRESS_MASK;
        uint32_t left, word;
        const uint8_t *bytes = ge_memory_at(ge, cursor->next, &left);
        if (cursor->stall && cursor->next == (cursor->stall & WORD_ADDRESS_MASK)) {
            reason = GE_STOP_STALL;
        } else if (left < WORD_SIZE) {
            reason = GE_STOP_FAULT;
        } else {
            ge_await_bytes(ge, bytes, sizeof word);
            memcpy(&word, bytes, sizeof word);
            cursor->next += WORD_SIZE;
            ge->cycles += CYCLES_PER_COMMAND;
            reason = execute(ge, cursor, word);
        }
    }
    return (ge_stop){reason, ge->cycles, ge->primitives};
}
