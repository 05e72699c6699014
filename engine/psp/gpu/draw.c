/* The commands that send vertices down the pipeline: from memory, from registers, and for a visibility test. */
#include "engine/psp/gpu/core.h"

void ge_draw_vertices(ge_engine *ge, uint32_t argument)
{
    uint32_t count = ge_field(argument, 0, 16);
    ge_begin_primitive(ge, ge_field(argument, 16, 3), ge_current_features(ge));
    const ge_vertex_source *source = ge_take_vertices(ge, count);
    if (!source)
        return;
    for (uint32_t i = 0; i < count && !ge_exhausted(ge); i++) {
        ge_model_vertex model;
        ge_vertex vertex;
        ge_read_vertex(ge, source, i, &model);
        ge_transform(ge, source, &model, &vertex);
        ge_add_vertex(ge, &vertex);
    }
}

void ge_draw_immediate(ge_engine *ge, uint32_t argument)
{
    const uint32_t *registers = ge->registers;
    bool through = registers[GE_VERTEX_TYPE] & GE_VERTEX_THROUGH;
    /* The first six features are in the order of the command's bits. */
    uint32_t primitive = ge_field(argument, 8, 3), features = ge_field(argument, 18, 6);
    if (through)
        features |= GE_FEATURE_THROUGH;
    else if (ge_enabled(ge, GE_SEPARATE_SPECULAR))
        features |= GE_FEATURE_SPECULAR;
    ge_begin_primitive(ge, primitive, primitive == GE_CONTINUE ? ge->assembly.features : features);

    ge_vertex vertex = {.clip = {0, 0, 0, 1}};
    float *attributes = vertex.attributes;
    for (unsigned axis = 0; axis < 2; axis++) {
        int32_t position = (int32_t)ge_field(registers[GE_IMMEDIATE_POSITION + axis], 0, through ? 14 : 16);
        if (!through)
            position -= (int32_t)ge_field(registers[GE_SCREEN_OFFSET + axis], 0, 16);
        vertex.screen[axis] = (float)position / GE_SUBPIXELS;
        attributes[GE_S + axis] = ge_register_float(ge, GE_IMMEDIATE_TEXTURE + axis) *
                                  (float)(1 << ge_field(registers[GE_TEXTURE_SIZE], 8 * axis, 4));
    }
    for (unsigned i = 0; i < 3; i++) {
        attributes[GE_RED + i] = (float)ge_field(registers[GE_IMMEDIATE_COLOR], 8 * i, 8);
        attributes[GE_SPECULAR + i] = (float)ge_field(registers[GE_IMMEDIATE_SPECULAR], 8 * i, 8);
    }
    attributes[GE_ALPHA] = (float)ge_field(argument, 0, 8);
    attributes[GE_FOG] = (float)ge_field(registers[GE_IMMEDIATE_FOG], 0, 8);
    attributes[GE_DEPTH] = (float)ge_field(registers[GE_IMMEDIATE_POSITION + 2], 0, 16);
    attributes[GE_Q] = ge_register_float(ge, GE_IMMEDIATE_TEXTURE + 2);
    ge_add_vertex(ge, &vertex);
}

/* Two bits an axis: the sides of the drawing area, widened by a pixel, that the point lies beyond. */
static uint32_t sides_passed(const ge_engine *ge, const float clip[4])
{
    const uint32_t *registers = ge->registers;
    uint32_t sides = 0;
    for (unsigned axis = 0; axis < 2; axis++) {
        float offset = (float)ge_field(registers[GE_SCREEN_OFFSET + axis], 0, 16) / GE_SUBPIXELS;
        uint32_t first = RTR_MAX(ge_field(registers[GE_SCISSOR_START], 10 * axis, 10),
                                 ge_field(registers[GE_REGION_START], 10 * axis, 10));
        uint32_t last = RTR_MIN(ge_field(registers[GE_SCISSOR_END], 10 * axis, 10),
                                ge_field(registers[GE_REGION_END], 10 * axis, 10));
        float low = offset + (float)first - 1, high = offset + (float)last + 1;
        float position = clip[axis] * ge_register_float(ge, GE_VIEWPORT_SCALE + axis) +
                         clip[3] * ge_register_float(ge, GE_VIEWPORT_CENTER + axis);
        sides = sides << 1 | (low >= 0 && position < low * clip[3]);
        sides = sides << 1 | (high < GE_SCREEN_SIZE && position > high * clip[3]);
    }
    if (ge_enabled(ge, GE_ENABLE_DEPTH_CLAMP))
        sides = sides << 2 | (clip[2] < -clip[3]) << 1 | (clip[2] > clip[3]);
    return sides;
}

void ge_test_bounding_box(ge_engine *ge, uint32_t argument)
{
    enum { BATCH = 256 };
    int32_t count = (int32_t)ge_field(argument, 0, 16);
    ge->box_hidden = count == 0;
    const ge_vertex_source *source = ge_take_vertices(ge, (uint32_t)count);
    if (!source)
        return;
    /* Of more vertices than a batch, the hardware's answer covers only the batch before the last. */
    int32_t end = count > BATCH ? count - BATCH : count;
    uint32_t common_sides = UINT32_MAX;
    for (int32_t i = RTR_MAX(end - BATCH, 0); i < end; i++) {
        ge_model_vertex model;
        float clip[4];
        ge_read_vertex(ge, source, (uint32_t)i, &model);
        ge_to_clip_space(ge, model.values + GE_MODEL_POSITION, clip);
        common_sides &= sides_passed(ge, clip);
    }
    ge->box_hidden = common_sides != 0;
}
