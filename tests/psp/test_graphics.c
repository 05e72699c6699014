/* Display lists as words in RAM, and the pixels that they should give. */
#include "engine/psp/gpu/ge.h"
#include "tests/support/support.h"
#include "trace/base/float_bits.h"

enum { RAM_SIZE = 1 << 20, DATA_OFFSET = 0x10000, STRIDE = 64, DEPTH_OFFSET = 0x100000 };
enum { FLOAT_UV = 3, COLOR_8888 = 7 << 2, FLOAT_NORMAL = 3 << 5, FLOAT_POSITION = 3 << 7, FLOAT_WEIGHTS = 3 << 9 };
enum { USUAL_VERTEX = FLOAT_UV | COLOR_8888 | FLOAT_POSITION };
enum { RED = 0x0000ff, GREEN = 0x00ff00, BLUE = 0xff0000, WHITE = 0xffffff };

typedef struct vertex {
    float u, v;
    uint32_t color;
    float x, y, z;
} vertex;

static uint8_t ram[RAM_SIZE];
static uint32_t vram[GE_VRAM_SIZE / 4];
static uint8_t ram_marks[RAM_SIZE / GE_PAGE_SIZE], vram_marks[GE_VRAM_SIZE / GE_PAGE_SIZE];
static ge_engine *ge;
static ge_cursor cursor = {.next = GE_RAM_ADDRESS};
static uint32_t data_end = DATA_OFFSET;

static void create_engine(void)
{
    ge_memory memory = {
        .ram = ram, .ram_size = RAM_SIZE, .vram = (uint8_t *)vram, .ram_marks = ram_marks, .vram_marks = vram_marks};
    ge = ge_create(memory, (ge_options){0});
    cr_assert(ge);
}

static void submit(unsigned command, uint32_t argument)
{
    uint32_t word = command << GE_COMMAND_SHIFT | (argument & GE_ARGUMENT_MASK);
    memcpy(ram + (cursor.next - GE_RAM_ADDRESS), &word, sizeof word);
    cursor.stall = cursor.next + 4;
    cr_assert_eq(ge_run(ge, &cursor, UINT32_MAX).reason, GE_STOP_STALL);
}

static void submit_float(unsigned command, float number)
{
    submit(command, bits_of(number) >> 8);
}

static void submit_matrix(unsigned command, unsigned index, const float *values, size_t count)
{
    submit(command, index);
    for (size_t i = 0; i < count; i++)
        submit_float(command + 1, values[i]);
}

static uint32_t place(const void *bytes, size_t size)
{
    uint32_t offset = data_end;
    memcpy(ram + offset, bytes, size);
    memset(ram_marks, GE_PAGE_WRITTEN, sizeof ram_marks);
    data_end += ((uint32_t)size + 63) & ~63U;
    return offset;
}

static void draw_bytes(unsigned primitive, uint32_t type, const void *vertices, size_t size, size_t count)
{
    submit(GE_VERTEX_TYPE, type);
    submit(GE_VERTEX_ADDRESS, place(vertices, size));
    submit(GE_PRIMITIVE, primitive << 16 | (uint32_t)count);
}

#define draw(primitive, type, ...) \
    draw_bytes(primitive, type, (vertex[]){__VA_ARGS__}, sizeof((vertex[]){__VA_ARGS__}), \
               RTR_COUNT(((vertex[]){__VA_ARGS__})))
#define draw_flat(primitive, ...) draw(primitive, USUAL_VERTEX | GE_VERTEX_THROUGH, __VA_ARGS__)

static void fill(float width, uint32_t color, float depth)
{
    draw_flat(GE_SPRITES, {0, 0, color, 0, 0, depth}, {width, width, color, width, width, depth});
}

static uint32_t pixel(unsigned x, unsigned y)
{
    return vram[y * STRIDE + x] & WHITE;
}

#define assert_pixel(x, y, color) cr_assert_eq(pixel(x, y), color, "it is %06x", pixel(x, y))

static unsigned count_of(uint32_t color)
{
    unsigned count = 0;
    for (unsigned i = 0; i < STRIDE * STRIDE; i++)
        count += pixel(i % STRIDE, i / STRIDE) == color;
    return count;
}

/* Transformed x and y from -1 to 1 cover the 64 pixels, with y upwards. */
static void set_up(void)
{
    static const float identity[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    create_engine();
    submit(GE_BASE, GE_RAM_ADDRESS >> 8);
    submit(GE_FRAME_STRIDE, STRIDE);
    submit(GE_FRAME_FORMAT, GE_FORMAT_8888);
    submit(GE_DEPTH_ADDRESS, DEPTH_OFFSET);
    submit(GE_DEPTH_STRIDE, STRIDE);
    submit(GE_REGION_END, (STRIDE - 1) << 10 | (STRIDE - 1));
    submit(GE_SCISSOR_END, (STRIDE - 1) << 10 | (STRIDE - 1));
    submit(GE_DEPTH_MAX, UINT16_MAX);
    submit_matrix(GE_WORLD_INDEX, 0, identity, 12);
    submit_matrix(GE_VIEW_INDEX, 0, identity, 12);
    submit_matrix(GE_PROJECTION_INDEX, 0, (float[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, 16);
    for (unsigned axis = 0; axis < 3; axis++) {
        submit_float(GE_VIEWPORT_SCALE + axis, (float[]){32, -32, 32767}[axis]);
        submit_float(GE_VIEWPORT_CENTER + axis, (float[]){2048, 2048, 32768}[axis]);
    }
    submit(GE_SCREEN_OFFSET, (2048 - 32) << 4);
    submit(GE_SCREEN_OFFSET + 1, (2048 - 32) << 4);
}

TestSuite(graphics, .init = set_up);

Test(graphics, primitives_cover_their_pixels_once)
{
    submit(GE_ENABLE_BLEND, 1);
    submit(GE_BLEND_MODE, GE_FACTOR_FIXED << 4 | GE_FACTOR_FIXED);
    submit(GE_BLEND_FIXED, WHITE);
    submit(GE_BLEND_FIXED + 1, WHITE);
    draw_flat(GE_TRIANGLE_FAN, {0, 0, 1, 0, 0, 0}, {0, 0, 1, 16, 0, 0}, {0, 0, 1, 16, 16, 0}, {0, 0, 1, 0, 16, 0});
    draw_flat(GE_TRIANGLE_STRIP, {0, 0, 1, 16, 0, 0}, {0, 0, 1, 24, 0, 0}, {0, 0, 1, 16, 16, 0}, {0, 0, 1, 24, 16, 0});
    cr_assert_eq(count_of(1), 24 * 16);
    draw_flat(GE_LINES, {0, 0, 2, 0, 40, 0}, {0, 0, 2, 10, 40, 0});
    draw_flat(GE_POINTS, {0, 0, 3, 50, 51, 0});
    cr_assert_eq(count_of(2), 10);
    assert_pixel(50, 51, 3);
    submit(GE_SCISSOR_START, 60 << 10 | 62);
    fill(500, 4, 0);
    cr_assert_eq(count_of(4), 4 * 2);
}

Test(graphics, depth_alpha_and_stencil_tests)
{
    submit(GE_ENABLE_DEPTH_TEST, 1);
    submit(GE_DEPTH_TEST, GE_GREATER);
    fill(8, RED, 200);
    fill(16, GREEN, 100);
    cr_assert(count_of(RED) == 64 && count_of(GREEN) == 256 - 64);
    submit(GE_ENABLE_DEPTH_TEST, 0);

    submit(GE_ENABLE_ALPHA_TEST, 1);
    submit(GE_ALPHA_TEST, 0xff << 16 | 0x40 << 8 | GE_GREATER);
    fill(4, 0x40000000 | BLUE, 0);
    fill(2, 0x41000000 | BLUE, 0);
    cr_assert_eq(count_of(BLUE), 4);
    submit(GE_ENABLE_ALPHA_TEST, 0);

    submit(GE_ENABLE_STENCIL_TEST, 1);
    submit(GE_STENCIL_TEST, 0xff << 16 | 7 << 8 | GE_ALWAYS);
    submit(GE_STENCIL_OPERATIONS, GE_STENCIL_REPLACE << 16);
    fill(3, 0, 0);
    submit(GE_STENCIL_TEST, 0xff << 16 | 7 << 8 | GE_EQUAL);
    submit(GE_STENCIL_OPERATIONS, GE_STENCIL_INCREMENT << 16);
    fill(32, WHITE, 0);
    cr_assert_eq(count_of(WHITE), 9);
    cr_assert_eq(vram[0] >> 24, 8);
}

Test(graphics, blending_logic_and_masks)
{
    fill(4, 0x804020, 0);
    submit(GE_ENABLE_BLEND, 1);
    submit(GE_BLEND_MODE, GE_BLEND_DIFFERENCE << 8);
    fill(3, 0x106020, 0);
    assert_pixel(2, 2, 0x702000);
    submit(GE_ENABLE_BLEND, 0);
    submit(GE_ENABLE_LOGIC, 1);
    submit(GE_LOGIC_OPERATION, 6);
    fill(2, WHITE, 0);
    assert_pixel(1, 1, 0x8fdfff);
    submit(GE_ENABLE_LOGIC, 0);
    submit(GE_KEEP_COLOR, 0x00ff0f);
    fill(1, 0, 0);
    assert_pixel(0, 0, 0x00df0f);
}

Test(graphics, sixteen_bit_frames_widen_by_repeating_bits)
{
    submit(GE_FRAME_FORMAT, GE_FORMAT_565);
    fill(4, 0x0884ff, 0);
    cr_assert_eq(vram[0] & 0xffff, 1 << 11 | 0x21 << 5 | 0x1f);
    uint32_t shown[8];
    ge_scan_out((const uint8_t *)vram, GE_FORMAT_565, 8, shown);
    cr_assert_eq(shown[3] & WHITE, 0xff8608);
}

static void use_texture(unsigned format, const void *bytes, size_t size, unsigned side_bits)
{
    submit(GE_ENABLE_TEXTURE, 1);
    submit(GE_TEXTURE_FORMAT, format);
    submit(GE_TEXTURE_ADDRESS, place(bytes, size));
    submit(GE_TEXTURE_STRIDE, GE_RAM_ADDRESS >> 8 | 1U << side_bits);
    submit(GE_TEXTURE_SIZE, side_bits << 8 | side_bits);
    submit(GE_TEXTURE_FUNCTION, GE_REPLACE);
}

Test(graphics, textures_repeat_or_clamp)
{
    use_texture(GE_FORMAT_8888, (uint32_t[16]){RED, 0, 0, GREEN}, 64, 2);
    fill(8, 0, 0);
    cr_assert(pixel(4, 0) == RED && pixel(7, 4) == GREEN);
    submit(GE_TEXTURE_WRAP, 0x101);
    fill(8, 0, 0);
    cr_assert(pixel(4, 0) == GREEN && pixel(7, 4) == 0);
}

Test(graphics, palettes_swizzling_and_dxt)
{
    /* Swizzled, the second 16 bytes are the start of the second row. */
    uint8_t indices[32 * 32] = {[16] = 2, [8 * 16] = 1};
    submit(GE_CLUT_ADDRESS, place((uint32_t[8]){BLUE, RED, GREEN}, 32));
    submit(GE_CLUT_ADDRESS_HIGH, GE_RAM_ADDRESS >> 8);
    submit(GE_CLUT_FORMAT, 0xff << 8 | GE_FORMAT_8888);
    submit(GE_CLUT_LOAD, 1);
    use_texture(GE_FORMAT_INDEX_8, indices, sizeof indices, 5);
    submit(GE_TEXTURE_MODE, 1);
    fill(32, 0, 0);
    cr_assert(pixel(0, 1) == GREEN && pixel(16, 0) == RED && count_of(BLUE) == 32 * 32 - 2);

    /* A block is its 2-bit choices and then its two colours, with blue in the low bits. */
    submit(GE_TEXTURE_MODE, 0);
    use_texture(GE_FORMAT_DXT1, (uint16_t[]){0x0004, 0x0000, 0xf800, 0x001f}, 8, 2);
    fill(4, 0, 0);
    cr_assert(pixel(0, 0) == 0x0000f8 && pixel(1, 0) == 0xf80000, "%06x %06x", pixel(0, 0), pixel(1, 0));
}

Test(graphics, vertices_are_transformed_culled_and_fogged)
{
    submit_matrix(GE_WORLD_INDEX, 0, (float[]){0.5F, 0, 0, 0, 0.5F, 0, 0, 0, 1, 0.5F, 0.5F, 0}, 12);
    draw(GE_SPRITES, USUAL_VERTEX, {0, 0, RED, -1, 1, 0}, {0, 0, RED, 1, -1, 0});
    cr_assert(count_of(RED) == 32 * 32 && pixel(32, 0) == RED && pixel(63, 31) == RED);

    submit(GE_ENABLE_CULL, 1);
    unsigned drawn = 0;
    for (uint32_t face = 0; face < 2; face++) {
        submit(GE_CULL_FACE, face);
        draw(GE_TRIANGLES, USUAL_VERTEX, {0, 0, 1 + face, -1, 1, 0}, {0, 0, 1 + face, 1, 1, 0},
             {0, 0, 1 + face, 1, -1, 0});
        drawn += count_of(1 + face) != 0;
    }
    cr_assert_eq(drawn, 1);

    submit(GE_ENABLE_CULL, 0);
    submit(GE_ENABLE_FOG, 1);
    submit(GE_FOG_COLOR, BLUE);
    submit_float(GE_FOG_END, 0.25F);
    submit_float(GE_FOG_SLOPE, 4);
    draw(GE_POINTS, USUAL_VERTEX, {0, 0, GREEN, -2, -2, 0}, {0, 0, GREEN, -2, -1, -0.5F});
    cr_assert(pixel(16, 48) == GREEN && pixel(16, 32) == BLUE, "%06x %06x", pixel(16, 48), pixel(16, 32));
}

Test(graphics, a_light_shades_by_the_normal)
{
    submit(GE_ENABLE_LIGHTING, 1);
    submit(GE_ENABLE_LIGHT, 1);
    submit(GE_MATERIAL_COLOR + 1, WHITE);
    submit(GE_MATERIAL_EMISSIVE, 0x110000);
    submit(GE_LIGHT_COLOR + 1, GREEN);
    submit_float(GE_LIGHT_POSITION + 2, 1);
    const float facing_and_turned_away[] = {0, 0, 1, 0, 0, 0, 0, 0, -1, 0.5F, 0, 0};
    draw_bytes(GE_POINTS, FLOAT_NORMAL | FLOAT_POSITION, facing_and_turned_away, sizeof facing_and_turned_away, 2);
    assert_pixel(32, 32, 0x110000 | GREEN);
    assert_pixel(48, 32, 0x110000);
}

Test(graphics, bones_and_morphs_mix_positions)
{
    submit(GE_MATERIAL_COLOR, RED);
    submit_matrix(GE_BONE_INDEX, 0, (float[24]){[9] = 1, [22] = 1}, 24);
    draw_bytes(GE_POINTS, FLOAT_WEIGHTS | 1 << 14 | FLOAT_POSITION, (float[]){0.75F, 0.25F, 0, 0, 0}, 20, 1);
    assert_pixel(32 + 24, 32 - 8, RED);
    submit_float(GE_MORPH_WEIGHT, 0.5F);
    submit_float(GE_MORPH_WEIGHT + 1, 0.25F);
    draw_bytes(GE_POINTS, 1 << 18 | FLOAT_POSITION, (float[]){-1, 0, 0, 0, -1, 0}, 24, 1);
    assert_pixel(32 - 16, 32 + 8, RED);
}

Test(graphics, a_flat_patch_is_its_square)
{
    for (unsigned command = GE_BEZIER; command <= GE_SPLINE; command++) {
        vertex points[16];
        for (unsigned row = 0; row < 4; row++)
            for (unsigned column = 0; column < 4; column++)
                points[row * 4 + column] =
                    (vertex){0, 0, command == GE_BEZIER ? RED : GREEN, 8.0F * (float)column, 8.0F * (float)row, 0};
        submit(GE_PATCH_DIVISION, 4 << 8 | 4);
        submit(GE_VERTEX_TYPE, USUAL_VERTEX | GE_VERTEX_THROUGH);
        submit(GE_VERTEX_ADDRESS, place(points, sizeof points));
        submit(command, (command == GE_SPLINE ? 0xf0000 : 0) | 4 << 8 | 4);
        cr_assert_eq(count_of(points[0].color), 24 * 24);
    }
}

Test(graphics, a_transfer_copies_a_block)
{
    submit(GE_TRANSFER_SOURCE, place((uint32_t[16]){[9] = RED, [10] = GREEN, [11] = BLUE}, 64));
    submit(GE_TRANSFER_SOURCE + 1, GE_RAM_ADDRESS >> 8 | 8);
    submit(GE_TRANSFER_DESTINATION + 1, GE_VRAM_ADDRESS >> 8 | STRIDE);
    submit(GE_TRANSFER_SOURCE_POSITION, 1 << 10 | 1);
    submit(GE_TRANSFER_DESTINATION_POSITION, 5 << 10 | 7);
    submit(GE_TRANSFER_SIZE, 0 << 10 | 1);
    submit(GE_TRANSFER_START, 1);
    cr_assert(pixel(7, 5) == RED && pixel(8, 5) == GREEN && count_of(BLUE) == 0);
}

/* An overrun shows in the run under the sanitizers. */
Test(graphics, a_list_of_noise_stays_within_guest_memory)
{
    uint64_t seed = 1, primitives = 0;
    for (unsigned round = 0; round < 200; round++) {
        uint32_t *words = (uint32_t *)(void *)ram;
        for (unsigned i = 0; i < 400; i++) {
            /* Jumps would leave the list at once, so it is settings with a small primitive now and then. */
            uint32_t command = GE_VERTEX_TYPE + (uint32_t)random_below(&seed, GE_COMMAND_COUNT - GE_VERTEX_TYPE);
            uint32_t argument = (uint32_t)random_next(&seed) & (i % 8 ? GE_ARGUMENT_MASK : 0x070007);
            words[i] = (i % 8 ? command : GE_PRIMITIVE) << GE_COMMAND_SHIFT | argument;
        }
        words[0] = GE_VERTEX_ADDRESS << GE_COMMAND_SHIFT;
        words[1] = GE_INDEX_ADDRESS << GE_COMMAND_SHIFT;
        primitives +=
            ge_run(ge, &(ge_cursor){.next = GE_RAM_ADDRESS, .stall = GE_RAM_ADDRESS + 1600}, 10000000).primitives;
    }
    cr_assert_gt(primitives, 100);
}

/* Replaces the engine with one loaded from the state, which it frees. */
static bool restore(rtr_buffer *state, rtr_error *error)
{
    msgpack_unpacked message;
    cr_assert(rtr_unpack(state->data, state->size, &message, error));
    ge_destroy(ge);
    create_engine();
    bool ok = ge_load(ge, &message.data, error);
    msgpack_unpacked_destroy(&message);
    rtr_buffer_free(state);
    return ok;
}

Test(graphics, a_savestate_holds_a_primitive_that_waits_for_vertices)
{
    draw_flat(GE_TRIANGLE_STRIP, {0, 0, RED, 8, 0, 0}, {0, 0, RED, 16, 0, 0});
    rtr_buffer state = {0};
    rtr_error error;
    msgpack_packer packer = rtr_packer(&state);
    ge_save(ge, &packer);
    cr_assert(restore(&state, &error), "%s", error.message);
    draw_flat(GE_CONTINUE, {0, 0, RED, 8, 4, 0}, {0, 0, RED, 16, 4, 0});
    cr_assert_eq(count_of(RED), 8 * 4);
}

static bool restore_latest_vertex(float value, rtr_error *error)
{
    enum { VALUE_COUNT = 12 };
    rtr_buffer state = {0};
    msgpack_packer packer = rtr_packer(&state);
    msgpack_pack_map(&packer, 1);
    rtr_pack_text(&packer, "latest.values");
    msgpack_pack_array(&packer, VALUE_COUNT);
    for (size_t i = 0; i < VALUE_COUNT; i++)
        msgpack_pack_uint32(&packer, bits_of(value));
    return restore(&state, error);
}

Test(graphics, a_savestate_may_lack_members_but_not_hold_an_infinity)
{
    rtr_error error;
    cr_assert(restore_latest_vertex(1, &error), "%s", error.message);
    cr_assert_not(restore_latest_vertex(float_of(FLOAT_EXPONENT), &error));
    assert_contains(error.message, "not finite");
}
