/* Decodes the registers that govern pixels, once for all the primitives that share them. */
#include "engine/psp/gpu/core.h"
#include "engine/psp/gpu/lanes.h"

enum { BUFFER_OFFSET_MASK = GE_VRAM_SIZE - 16, BUFFER_STRIDE_MASK = 0x7fc };

static ge_test channel_test(const ge_engine *ge, unsigned enable, unsigned command)
{
    if (!ge_enabled(ge, enable))
        return (ge_test){.comparison = GE_ALWAYS};
    uint32_t word = ge->registers[command];
    return (ge_test){ge_field(word, 0, 3), (int32_t)ge_field(word, 8, 8), (int32_t)ge_field(word, 16, 8)};
}

static void decode_buffers(const uint32_t *registers, ge_shader *shader)
{
    shader->left = (int32_t)ge_field(registers[GE_SCISSOR_START], 0, 10);
    shader->top = (int32_t)ge_field(registers[GE_SCISSOR_START], 10, 10);
    shader->right =
        (int32_t)RTR_MIN(ge_field(registers[GE_SCISSOR_END], 0, 10), ge_field(registers[GE_REGION_END], 0, 10)) + 1;
    shader->bottom =
        (int32_t)RTR_MIN(ge_field(registers[GE_SCISSOR_END], 10, 10), ge_field(registers[GE_REGION_END], 10, 10)) + 1;
    shader->format = ge_field(registers[GE_FRAME_FORMAT], 0, 2);
    shader->pixel_size = shader->format == GE_FORMAT_8888 ? 4 : 2;
    shader->frame_offset = registers[GE_FRAME_ADDRESS] & BUFFER_OFFSET_MASK;
    shader->frame_stride = registers[GE_FRAME_STRIDE] & BUFFER_STRIDE_MASK;
    shader->depth_offset = registers[GE_DEPTH_ADDRESS] & BUFFER_OFFSET_MASK;
    shader->depth_stride = registers[GE_DEPTH_STRIDE] & BUFFER_STRIDE_MASK;
}

static void decode_tests(const ge_engine *ge, ge_shader *shader)
{
    const uint32_t *registers = ge->registers;
    shader->alpha_test = channel_test(ge, GE_ENABLE_ALPHA_TEST, GE_ALPHA_TEST);
    shader->stencil_test = channel_test(ge, GE_ENABLE_STENCIL_TEST, GE_STENCIL_TEST);
    if (ge_enabled(ge, GE_ENABLE_COLOR_TEST))
        shader->color_test = (ge_test){ge_field(registers[GE_COLOR_TEST], 0, 2), (int32_t)registers[GE_COLOR_REFERENCE],
                                       (int32_t)registers[GE_COLOR_TEST_MASK]};
    shader->uses_depth = ge_enabled(ge, GE_ENABLE_DEPTH_TEST);
    if (shader->uses_depth)
        shader->depth_comparison = ge_field(registers[GE_DEPTH_TEST], 0, 3);
    shader->writes_depth = shader->uses_depth && !ge_enabled(ge, GE_KEEP_DEPTH);
    shader->uses_stencil = ge_enabled(ge, GE_ENABLE_STENCIL_TEST);
    shader->blends = ge_enabled(ge, GE_ENABLE_BLEND);
    shader->uses_logic = ge_enabled(ge, GE_ENABLE_LOGIC);
}

static void decode_operations(const uint32_t *registers, ge_shader *shader)
{
    shader->texture_function = ge_field(registers[GE_TEXTURE_FUNCTION], 0, 3);
    shader->uses_texture_alpha = ge_field(registers[GE_TEXTURE_FUNCTION], 8, 1);
    shader->doubles_texture = ge_field(registers[GE_TEXTURE_FUNCTION], 16, 1);
    if (shader->texture_function == GE_DECAL && !shader->uses_texture_alpha)
        shader->texture_function = GE_REPLACE;
    shader->texture_color = registers[GE_TEXTURE_BLEND_COLOR];
    shader->fog_color = registers[GE_FOG_COLOR];
    shader->blend_operation = ge_field(registers[GE_BLEND_MODE], 8, 3);
    for (unsigned side = 0; side < 2; side++) {
        shader->blend_factors[side] = ge_field(registers[GE_BLEND_MODE], 4 * side, 4);
        shader->blend_fixed[side] = registers[GE_BLEND_FIXED + side];
    }
    shader->logic_operation = registers[GE_LOGIC_OPERATION];
    shader->stencil_operations = registers[GE_STENCIL_OPERATIONS];
    memcpy(shader->dither_rows, registers + GE_DITHER_ROW, sizeof shader->dither_rows);
}

void ge_prepare_shader(ge_engine *ge, uint32_t features)
{
    const uint32_t *registers = ge->registers;
    uint32_t clear = registers[GE_CLEAR_MODE];
    if (clear & GE_CLEAR_ON)
        features &= GE_FEATURE_SMOOTH | GE_FEATURE_DITHER | GE_FEATURE_THROUGH;
    ge_shader *shader = &ge->shader;
    if (ge->shader_ready && shader->features == features)
        return;
    memset(shader, 0, offsetof(ge_shader, sampler));
    shader->vram = ge->memory.vram;
    shader->features = features;
    shader->depth_max = GE_DEPTH_LIMIT;
    shader->depth_comparison = GE_ALWAYS;
    shader->alpha_test = shader->color_test = (ge_test){.comparison = GE_ALWAYS};
    decode_buffers(registers, shader);
    decode_operations(registers, shader);
    if (!(features & GE_FEATURE_THROUGH)) {
        shader->depth_min = (int32_t)ge_field(registers[GE_DEPTH_MIN], 0, 16);
        shader->depth_max = (int32_t)ge_field(registers[GE_DEPTH_MAX], 0, 16);
    }
    uint32_t kept = registers[GE_KEEP_COLOR] | registers[GE_KEEP_ALPHA] << 24;
    if (clear & GE_CLEAR_ON) {
        shader->uses_depth = shader->writes_depth = clear & GE_CLEAR_DEPTH;
        kept |= clear & GE_CLEAR_COLOR ? 0 : GE_ARGUMENT_MASK;
    } else {
        decode_tests(ge, shader);
    }
    bool clears_stencil = clear & GE_CLEAR_ON && clear & GE_CLEAR_STENCIL;
    if (!shader->uses_stencil && !clears_stencil)
        kept |= ~(uint32_t)GE_ARGUMENT_MASK;
    shader->kept = (uint32_t)lanes_narrow(lanes_of((int32_t)kept), shader->format)[0];
    shader->fills = !(features & (GE_FEATURE_TEXTURE | GE_FEATURE_FOG | GE_FEATURE_DITHER | GE_FEATURE_SPECULAR)) &&
                    shader->alpha_test.comparison == GE_ALWAYS && shader->color_test.comparison == GE_ALWAYS &&
                    shader->depth_comparison == GE_ALWAYS && !shader->uses_stencil && !shader->blends &&
                    !shader->uses_logic;
    if (features & GE_FEATURE_TEXTURE)
        ge_prepare_sampler(ge, &shader->sampler);
    ge->shader_ready = true;
    ge->textures_bound = ge->shader_queued = false;
}
