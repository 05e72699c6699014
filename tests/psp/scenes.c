/* Each random number is drawn in a statement of its own, since compilers evaluate arguments in different orders. */
#include "tests/psp/scenes.h"

#include "tests/support/support.h"
#include "trace/base/float_bits.h"
#include "trace/base/hash.h"

enum { RAM_SIZE = 1 << 18, LIST_OFFSET = 0, VERTEX_OFFSET = 0x100, TEXTURE_OFFSET = 0x1000, STEP_COUNT = 60 };
enum { FLOAT_UV = 3, COLOR_8888 = 7 << 2, FLOAT_NORMAL = 3 << 5, FLOAT_POSITION = 3 << 7, MAX_VERTICES = 6 };
enum { SIDE = 100, BUFFER_SIZE = 0x10000, USED_VRAM = 6 * BUFFER_SIZE, PLACE_COUNT = 4 };

typedef struct scene {
    uint64_t random, hash;
    ge_engine *ge;
    bool is_wild; /* its buffers overlap, wrap and change all the time */
    uint32_t textures[PLACE_COUNT];
    uint8_t ram_marks[RAM_SIZE / GE_PAGE_SIZE], vram_marks[GE_VRAM_SIZE / GE_PAGE_SIZE];
    uint8_t ram[RAM_SIZE], vram[GE_VRAM_SIZE];
} scene;

typedef struct vertex {
    float uv[2];
    uint32_t color;
    float normal[3], position[3];
} vertex;

static uint32_t below(scene *play, uint32_t bound)
{
    return (uint32_t)random_below(&play->random, bound);
}

static bool one_in(scene *play, uint32_t count)
{
    return below(play, count) == 0;
}

static uint32_t any_word(scene *play)
{
    return (uint32_t)random_next(&play->random);
}

static float between(scene *play, float low, float high)
{
    return low + (high - low) * (float)below(play, 1 << 16) * 0x1p-16F;
}

static void witness(scene *play, const void *bytes, size_t size)
{
    play->hash = rtr_hash_more(play->hash, bytes, size);
}

static void witness_write(void *user, uint32_t address, uint32_t size)
{
    witness(user, (uint32_t[]){address, size}, 2 * sizeof(uint32_t));
}

/* As the CPU reaches memory. It cuts the size to what is there. */
static uint8_t *reach(scene *play, uint32_t address, uint32_t *size, bool writes)
{
    bool in_ram = address >= GE_RAM_ADDRESS;
    uint32_t limit = in_ram ? RAM_SIZE : GE_VRAM_SIZE, offset = address % limit;
    *size = RTR_MIN(*size, limit - offset);
    if (!in_ram)
        ge_finish(play->ge, offset, *size);
    for (uint32_t page = offset / GE_PAGE_SIZE; writes && page * GE_PAGE_SIZE < offset + *size; page++)
        (in_ram ? play->ram_marks : play->vram_marks)[page] = GE_PAGE_WRITTEN;
    return (in_ram ? play->ram : play->vram) + offset;
}

static void write_bytes(scene *play, uint32_t address, const void *bytes, uint32_t size)
{
    uint8_t *to = reach(play, address, &size, true);
    memcpy(to, bytes, size);
}

/* Runs of opaque, of clear and of any pixels, as sprites have. */
static void write_noise(scene *play, uint32_t address, uint32_t size)
{
    uint8_t *bytes = reach(play, address, &size, true);
    uint32_t kind = 0;
    for (uint32_t at = 0; at + sizeof(uint32_t) <= size; at += sizeof(uint32_t)) {
        uint32_t word = any_word(play);
        if (at % 128 == 0)
            kind = word % 3;
        if (kind)
            word = (word & GE_ARGUMENT_MASK) | (kind == 1 ? 0 : ~(uint32_t)GE_ARGUMENT_MASK);
        memcpy(bytes + at, &word, sizeof word);
    }
}

static void set(scene *play, unsigned command, uint32_t argument)
{
    uint32_t word = command << GE_COMMAND_SHIFT | (argument & GE_ARGUMENT_MASK), list = GE_RAM_ADDRESS + LIST_OFFSET;
    write_bytes(play, list, &word, sizeof word);
    ge_stop stop = ge_run(play->ge, &(ge_cursor){.next = list, .stall = list + sizeof word}, UINT32_MAX);
    witness(play, &stop.cycles, sizeof stop.cycles);
}

static void set_float(scene *play, unsigned command, float number)
{
    set(play, command, bits_of(number) >> 8);
}

static void set_address(scene *play, unsigned low, unsigned high, uint32_t address, uint32_t stride)
{
    set(play, low, address);
    set(play, high, address >> 24 << 16 | stride);
}

static uint32_t any_address(scene *play)
{
    if (play->is_wild && one_in(play, 8))
        return GE_VRAM_ADDRESS + GE_VRAM_SIZE - 16 * below(play, 600);
    if (one_in(play, 3))
        return GE_VRAM_ADDRESS + 16 * below(play, USED_VRAM / 16);
    return GE_RAM_ADDRESS + TEXTURE_OFFSET + 16 * below(play, (RAM_SIZE - TEXTURE_OFFSET) / 16);
}

static uint32_t near_a_texture(scene *play)
{
    uint32_t start = play->textures[below(play, PLACE_COUNT)];
    uint32_t address = start + 16 * below(play, 512);
    return address < GE_RAM_ADDRESS + RAM_SIZE ? address : start;
}

static void choose_buffer(scene *play, unsigned command, uint32_t first)
{
    static const uint32_t odd_strides[] = {0, 32, 64, 100, 104, 128, 512};
    uint32_t offset = (first + below(play, 2)) * BUFFER_SIZE, stride = 104;
    if (play->is_wild && one_in(play, 2))
        offset = any_address(play) % GE_VRAM_SIZE;
    if (play->is_wild && one_in(play, 4))
        offset %= 2 * BUFFER_SIZE;
    if (play->is_wild && one_in(play, 2))
        stride = odd_strides[below(play, RTR_COUNT(odd_strides))];
    set(play, command, offset);
    set(play, command + 1, stride);
}

static void choose_target(scene *play)
{
    choose_buffer(play, GE_FRAME_ADDRESS, 0);
    choose_buffer(play, GE_DEPTH_ADDRESS, 2);
    set(play, GE_FRAME_FORMAT, one_in(play, 3) ? GE_FORMAT_8888 : below(play, 4));
    set(play, GE_SCISSOR_START, one_in(play, 3) ? any_word(play) & (15 << 10 | 15) : 0);
    set(play, GE_SCISSOR_END,
        one_in(play, 3) ? (64 << 10 | 64) + (any_word(play) & (31 << 10 | 31)) : SIDE << 10 | 103);
}

/* A place always has the same size and format, so that its copy is found again. */
static void choose_texture(scene *play)
{
    uint32_t address = play->textures[below(play, PLACE_COUNT)];
    uint64_t layout = address;
    uint32_t width_log2 = (uint32_t)random_below(&layout, 8), height_log2 = (uint32_t)random_below(&layout, 11);
    uint32_t stride = random_below(&layout, 4) ? 1U << width_log2 : (uint32_t)random_below(&layout, 200);
    set(play, GE_TEXTURE_FORMAT, (uint32_t)random_below(&layout, GE_FORMAT_DXT5 + 1));
    set(play, GE_TEXTURE_MODE, (uint32_t)random_next(&layout) & 0x030101);
    for (unsigned level = 0; level < 4; level++) {
        set_address(play, GE_TEXTURE_ADDRESS + level, GE_TEXTURE_STRIDE + level, address + level * 0x400,
                    stride >> level);
        set(play, GE_TEXTURE_SIZE + level,
            (height_log2 - RTR_MIN(level, height_log2)) << 8 | (width_log2 - RTR_MIN(level, width_log2)));
    }
    static const uint32_t filters[] = {0, 0, 0x101, 0x101, 0x001, 0x100, 0x104, 0x105, 0x006, 0x107};
    set(play, GE_TEXTURE_FILTER, filters[below(play, RTR_COUNT(filters))]);
    set(play, GE_TEXTURE_WRAP, any_word(play));
    set(play, GE_TEXTURE_LEVEL, one_in(play, 2) ? 0 : any_word(play) & 0x1f0003);
    set_float(play, GE_TEXTURE_SLOPE, between(play, 0, 4));
}

static void choose_palette(scene *play)
{
    set_address(play, GE_CLUT_ADDRESS, GE_CLUT_ADDRESS_HIGH, near_a_texture(play), 0);
    if (one_in(play, 2))
        set(play, GE_CLUT_FORMAT, one_in(play, 2) ? 0xff00 | below(play, 4) : any_word(play) & ~0x60U);
    set(play, GE_CLUT_LOAD, below(play, 40));
}

/* Mostly the states that have stages of their own. */
static void choose_operations(scene *play)
{
    static const struct {
        uint8_t command, rarity;
    } switches[] = {{GE_ENABLE_FOG, 3},         {GE_ENABLE_DITHER, 4},     {GE_ENABLE_BLEND, 2},
                    {GE_ENABLE_ALPHA_TEST, 4},  {GE_ENABLE_DEPTH_TEST, 3}, {GE_ENABLE_STENCIL_TEST, 10},
                    {GE_ENABLE_COLOR_TEST, 10}, {GE_ENABLE_LOGIC, 12},     {GE_SMOOTH_SHADING, 2},
                    {GE_ENABLE_LIGHTING, 4},    {GE_SEPARATE_SPECULAR, 2}, {GE_KEEP_DEPTH, 4},
                    {GE_ENABLE_CULL, 8},        {GE_ENABLE_DEPTH_CLAMP, 2}};
    static const uint8_t noisy[] = {GE_ALPHA_TEST,     GE_STENCIL_TEST,    GE_STENCIL_OPERATIONS,  GE_DEPTH_TEST,
                                    GE_COLOR_TEST,     GE_COLOR_REFERENCE, GE_LOGIC_OPERATION,     GE_FOG_COLOR,
                                    GE_BLEND_FIXED,    GE_BLEND_FIXED + 1, GE_TEXTURE_BLEND_COLOR, GE_DITHER_ROW,
                                    GE_DITHER_ROW + 1, GE_DITHER_ROW + 2,  GE_DITHER_ROW + 3};
    static const uint32_t blends[] = {0x32, 0x32, 0x32, 0xa2, 0x3a, 0xaa, 0x23};
    static const uint32_t functions[] = {0x100, 0x100, 0x103, 0, 3};
    for (size_t i = 0; i < RTR_COUNT(switches); i++)
        set(play, switches[i].command, one_in(play, switches[i].rarity));
    for (size_t i = 0; i < RTR_COUNT(noisy); i++)
        set(play, noisy[i], any_word(play));
    set(play, GE_ENABLE_TEXTURE, !one_in(play, 4));
    set(play, GE_COLOR_TEST_MASK, any_word(play) & 0x810101);
    set(play, GE_BLEND_MODE, one_in(play, 4) ? any_word(play) : blends[below(play, RTR_COUNT(blends))]);
    set(play, GE_TEXTURE_FUNCTION, one_in(play, 4) ? any_word(play) : functions[below(play, RTR_COUNT(functions))]);
    set(play, GE_CLEAR_MODE, one_in(play, 10) ? any_word(play) | GE_CLEAR_ON : 0);
    set(play, GE_KEEP_COLOR, one_in(play, 8) ? any_word(play) : 0);
    set(play, GE_KEEP_ALPHA, one_in(play, 8) ? any_word(play) : 0);
    set(play, GE_DEPTH_MIN, one_in(play, 6) ? below(play, 30000) : 0);
    set(play, GE_DEPTH_MAX, UINT16_MAX - (one_in(play, 6) ? below(play, 30000) : 0));
}

static void set_matrix(scene *play, unsigned command, const float *values, size_t count, float noise)
{
    set(play, command, 0);
    for (size_t i = 0; i < count; i++)
        set_float(play, command + 1, values[i] + between(play, -noise, noise));
}

static void choose_lights(scene *play)
{
    for (unsigned command = GE_MATERIAL_FROM_VERTEX; command <= GE_AMBIENT_ALPHA; command++)
        set(play, command, any_word(play) & (command == GE_MATERIAL_EMISSIVE ? 0x1f1f1f : GE_ARGUMENT_MASK));
    set_float(play, GE_SPECULAR_POWER, between(play, -1, 8));
    for (unsigned light = 0; light < 4; light++) {
        set(play, GE_ENABLE_LIGHT + light, one_in(play, 2));
        set(play, GE_LIGHT_TYPE + light, any_word(play));
    }
    for (unsigned command = GE_LIGHT_POSITION; command < GE_LIGHT_COLOR; command++)
        set_float(play, command, between(play, command < GE_LIGHT_ATTENUATION ? -1 : -0.1F, 1));
    for (unsigned command = GE_LIGHT_COLOR; command < GE_CULL_FACE; command++)
        set(play, command, any_word(play) & 0x7f7f7f);
}

static void choose_view(scene *play)
{
    static const float affine[] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    float slant = one_in(play, 3) ? 0 : between(play, 0, 1.2F), noise = slant / 4;
    if (play->is_wild && one_in(play, 10))
        noise = 1e18F;
    set_matrix(play, GE_WORLD_INDEX, affine, RTR_COUNT(affine), noise);
    set_matrix(play, GE_VIEW_INDEX, affine, RTR_COUNT(affine), noise);
    set_matrix(play, GE_TEXTURE_MATRIX_INDEX, affine, RTR_COUNT(affine), 1);
    set_matrix(play, GE_BONE_INDEX, affine, RTR_COUNT(affine), 1);
    set_matrix(play, GE_PROJECTION_INDEX, (float[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, slant, 0, 0, 0, 1}, 16, 0);
    set(play, GE_TEXTURE_MAPPING, one_in(play, 4) ? any_word(play) : 0);
    set(play, GE_REVERSE_NORMALS, one_in(play, 4));
    set_float(play, GE_FOG_END, between(play, 0, 1));
    set_float(play, GE_FOG_SLOPE, between(play, 0, 1));
    set_float(play, GE_MORPH_WEIGHT, between(play, 0, 1));
    set_float(play, GE_MORPH_WEIGHT + 1, between(play, 0, 1));
    for (unsigned axis = 0; axis < 2; axis++) {
        set_float(play, GE_TEXTURE_SCALE + axis, between(play, 0, 2));
        set_float(play, GE_TEXTURE_OFFSET + axis, between(play, -1, 1));
    }
    choose_lights(play);
}

static void make_vertices(scene *play, bool through, vertex *vertices, uint32_t count)
{
    static const float magnifications[] = {1, 1, 1, 0.5F, 0.3F, 2, -1, 0};
    float texels_per_pixel = magnifications[below(play, RTR_COUNT(magnifications))];
    float shift = one_in(play, 2) ? 0 : between(play, -40, 40);
    bool is_snapped = one_in(play, 2), is_flat = one_in(play, 2);
    uint32_t color = one_in(play, 2) ? UINT32_MAX : any_word(play);
    float depth = between(play, 0, UINT16_MAX), extent = one_in(play, 3) ? SIDE : 24,
          corner = between(play, -8, SIDE - extent + 8);
    for (vertex *each = vertices; each < vertices + count; each++) {
        each->color = is_flat ? color : any_word(play);
        for (int axis = 0; axis < 3; axis++) {
            each->normal[axis] = between(play, -1, 1);
            each->position[axis] = between(play, -1.1F, 1.1F);
        }
        for (int axis = 0; axis < 2; axis++) {
            float at = corner + between(play, 0, extent);
            each->uv[axis] = between(play, -0.5F, 1.5F);
            if (!through)
                continue;
            each->position[axis] = is_snapped ? (float)(int)at : at;
            each->uv[axis] =
                texels_per_pixel != 0 ? each->position[axis] * texels_per_pixel + shift : each->uv[axis] * 3000;
        }
        if (through)
            each->position[2] = is_flat ? depth : between(play, 0, UINT16_MAX);
    }
}

static void draw(scene *play)
{
    static const uint8_t primitives[] = {GE_POINTS,       GE_LINE_STRIP, GE_TRIANGLES, GE_TRIANGLE_STRIP,
                                         GE_TRIANGLE_FAN, GE_SPRITES,    GE_SPRITES,   GE_CONTINUE};
    vertex vertices[MAX_VERTICES];
    bool through = !one_in(play, 3);
    uint32_t count = 2 + below(play, MAX_VERTICES - 1), primitive = primitives[below(play, RTR_COUNT(primitives))];
    uint32_t address = GE_RAM_ADDRESS + VERTEX_OFFSET, type = FLOAT_UV | COLOR_8888 | FLOAT_NORMAL | FLOAT_POSITION;
    if (one_in(play, 10))
        address = GE_VRAM_ADDRESS + 16 * below(play, USED_VRAM / 16);
    make_vertices(play, through, vertices, count);
    write_bytes(play, address, vertices, count * (uint32_t)sizeof *vertices);
    /* The same bytes in any other format, with indices, weights and a second target. */
    if (one_in(play, 8))
        type = any_word(play) & 0x45fff;
    set(play, GE_VERTEX_TYPE, type | (through ? GE_VERTEX_THROUGH : 0));
    set(play, GE_BASE, address >> 8 & 0xf0000);
    set(play, GE_VERTEX_ADDRESS, address);
    set(play, GE_INDEX_ADDRESS, address);
    set(play, GE_PRIMITIVE, primitive << 16 | count);
}

static void transfer(scene *play)
{
    set_address(play, GE_TRANSFER_SOURCE, GE_TRANSFER_SOURCE + 1, any_address(play), 64);
    set_address(play, GE_TRANSFER_DESTINATION, GE_TRANSFER_DESTINATION + 1,
                one_in(play, 2) ? near_a_texture(play) : any_address(play), 64);
    set(play, GE_TRANSFER_SIZE, any_word(play) & (15 << 10 | 63));
    set(play, GE_TRANSFER_START, below(play, 2));
}

static void use_memory(scene *play)
{
    uint32_t address = one_in(play, 2) ? near_a_texture(play) : any_address(play), size = 4 << below(play, 11);
    if (one_in(play, 2)) {
        write_noise(play, address, size);
        return;
    }
    const uint8_t *bytes = reach(play, address, &size, false);
    witness(play, bytes, size);
}

static void end_frame(scene *play)
{
    ge_flush(play->ge);
    ge_note_writes(play->ge);
    memset(play->ram_marks, 0, sizeof play->ram_marks);
}

static void set_up(scene *play)
{
    play->is_wild = one_in(play, 3);
    write_noise(play, GE_RAM_ADDRESS, RAM_SIZE / 16);
    for (uint32_t offset = RAM_SIZE / 16; offset < RAM_SIZE; offset += RAM_SIZE / 16)
        write_bytes(play, GE_RAM_ADDRESS + offset, play->ram, RAM_SIZE / 16);
    for (uint32_t offset = 0; offset < USED_VRAM; offset += BUFFER_SIZE)
        write_bytes(play, GE_VRAM_ADDRESS + offset, play->ram + offset / BUFFER_SIZE, BUFFER_SIZE);
    write_noise(play, GE_VRAM_ADDRESS + GE_VRAM_SIZE - GE_PAGE_SIZE, GE_PAGE_SIZE);
    for (size_t i = 0; i < PLACE_COUNT; i++)
        play->textures[i] = any_address(play);
    set(play, GE_REGION_END, GE_ARGUMENT_MASK);
    set(play, GE_CLUT_FORMAT, 0xff03);
    for (unsigned axis = 0; axis < 3; axis++) {
        set_float(play, GE_VIEWPORT_SCALE + axis, (float[]){50, -50, 30000}[axis]);
        set_float(play, GE_VIEWPORT_CENTER + axis, (float[]){2048, 2048, 32768}[axis]);
    }
    set(play, GE_SCREEN_OFFSET, (2048 - 50) << 4);
    set(play, GE_SCREEN_OFFSET + 1, (2048 - 50) << 4);
}

static scene *begin_scene(uint64_t seed, ge_options options)
{
    scene *play = calloc(1, sizeof *play);
    cr_assert(play);
    play->random = seed;
    ge_memory memory = {play->ram, RAM_SIZE, play->vram, play->ram_marks, play->vram_marks, witness_write, play};
    play->ge = ge_create(memory, options);
    cr_assert(play->ge);
    set_up(play);
    return play;
}

static uint64_t end_scene(scene *play)
{
    ge_finish(play->ge, 0, GE_VRAM_SIZE);
    witness(play, play->ram, sizeof play->ram);
    witness(play, play->vram, sizeof play->vram);
    uint64_t hash = play->hash;
    ge_destroy(play->ge);
    free(play);
    return hash;
}

uint64_t play_scene(uint64_t seed, ge_options options)
{
    static const struct {
        void (*run)(scene *play);
        uint32_t rarity;
    } acts[] = {{choose_target, 8},  {choose_texture, 3},
                {choose_palette, 6}, {choose_operations, 2},
                {choose_view, 12},   {transfer, 12},
                {use_memory, 3},     {end_frame, 4},
                {draw, 1},           {draw, 2}};
    scene *play = begin_scene(seed, options);
    for (unsigned step = 0; step < STEP_COUNT; step++)
        for (size_t i = 0; i < RTR_COUNT(acts); i++)
            if (step == 0 || one_in(play, acts[i].rarity))
                acts[i].run(play);
    return end_scene(play);
}

/* From the texture's corner to this many texels further. */
static void draw_sprite(scene *play, float x, float y, float width, float height, float texels)
{
    const vertex corners[] = {{.position = {x, y}},
                              {{texels, texels}, any_word(play), .position = {x + width, y + height}}};
    write_bytes(play, GE_RAM_ADDRESS + VERTEX_OFFSET, corners, sizeof corners);
    set(play, GE_VERTEX_TYPE, FLOAT_UV | COLOR_8888 | FLOAT_NORMAL | FLOAT_POSITION | GE_VERTEX_THROUGH);
    set(play, GE_BASE, GE_RAM_ADDRESS >> 8);
    set(play, GE_VERTEX_ADDRESS, VERTEX_OFFSET);
    set(play, GE_PRIMITIVE, GE_SPRITES << 16 | RTR_COUNT(corners));
}

static void draw_small_sprite(scene *play, float texels)
{
    float x = between(play, 0, SIDE - 4), y = between(play, 0, SIDE - 4);
    draw_sprite(play, x, y, 4, 4, texels);
}

static void use_large_texture(scene *play, uint32_t number, uint32_t format)
{
    set(play, GE_ENABLE_TEXTURE, 1);
    set(play, GE_TEXTURE_FORMAT, format);
    set(play, GE_TEXTURE_SIZE, 9 << 8 | 9);
    set_address(play, GE_TEXTURE_ADDRESS, GE_TEXTURE_STRIDE, GE_RAM_ADDRESS + TEXTURE_OFFSET + 16 * number, 64);
}

static void crowd_the_cache(scene *play)
{
    use_large_texture(play, 0, GE_FORMAT_INDEX_8);
    for (unsigned palette = 0; palette < 40; palette++) {
        choose_palette(play);
        draw_small_sprite(play, 20);
    }
    /* More than it keeps, and then more than it will copy for so few pixels. */
    for (uint32_t number = 1; number < 140; number++) {
        use_large_texture(play, number, GE_FORMAT_8888);
        draw_small_sprite(play, number < 110 ? 4 : 500);
    }
    use_large_texture(play, 109, GE_FORMAT_8888);
    draw_small_sprite(play, 500);
}

static void crowd_the_queue(scene *play)
{
    set(play, GE_ENABLE_TEXTURE, 0);
    for (uint32_t i = 0; i < 800; i++) {
        if (i < 300)
            set(play, GE_FOG_COLOR, i);
        if (i > 700)
            ge_flush(play->ge);
        draw_small_sprite(play, 0);
    }
    for (uint32_t i = 0; i < 40; i++) {
        set(play, GE_FRAME_ADDRESS, i % 12 * BUFFER_SIZE);
        draw_small_sprite(play, 0);
    }
}

/* Only 512 such rows fit into VRAM, so the buffer wraps. */
static void use_the_whole_scissor(scene *play)
{
    set(play, GE_SCISSOR_END, GE_ARGUMENT_MASK);
    set(play, GE_FRAME_STRIDE, 1024);
    set(play, GE_DEPTH_STRIDE, 1024);
    set(play, GE_DEPTH_ADDRESS, GE_VRAM_SIZE / 2);
    set(play, GE_CLEAR_MODE, GE_CLEAR_ON | GE_CLEAR_COLOR);
    set(play, GE_FRAME_ADDRESS, GE_VRAM_SIZE - 64);
    draw_sprite(play, 0, 0, 100, 2, 0);
    set(play, GE_FRAME_ADDRESS, 0);
    for (unsigned i = 0; i < 12; i++) {
        choose_texture(play);
        choose_operations(play);
        set(play, GE_FRAME_FORMAT, below(play, 4));
        float place = between(play, 0, 1020);
        draw_sprite(play, -5, place, 1040, 3, 1040);
        draw_sprite(play, place, -5, 3, 1040, 100);
    }
}

uint64_t play_crowded_scene(uint64_t seed, ge_options options)
{
    scene *play = begin_scene(seed, options);
    set(play, GE_FRAME_FORMAT, GE_FORMAT_8888);
    set(play, GE_FRAME_STRIDE, 104);
    set(play, GE_SCISSOR_END, SIDE << 10 | SIDE);
    set(play, GE_ENABLE_BLEND, 1);
    set(play, GE_BLEND_MODE, (GE_FACTOR_SOURCE_ALPHA + 1) << 4 | GE_FACTOR_SOURCE_ALPHA);
    crowd_the_cache(play);
    crowd_the_queue(play);
    use_the_whole_scissor(play);
    return end_scene(play);
}
