/* Vertices into primitives, with flat shading and clipping. The GE clips against the near plane alone: a primitive
 * that leaves the 4096-pixel square is dropped whole. */
#include "engine/psp/gpu/core.h"

enum { CYCLES_PER_PRIMITIVE = 8 };

uint32_t ge_current_features(const ge_engine *ge)
{
    uint32_t features = (ge_enabled(ge, GE_SMOOTH_SHADING) ? GE_FEATURE_SMOOTH : 0) |
                        (ge_enabled(ge, GE_ENABLE_CULL) ? GE_FEATURE_CULL : 0) |
                        (ge_enabled(ge, GE_CULL_FACE) ? GE_FEATURE_CLOCKWISE : 0) |
                        (ge_enabled(ge, GE_ENABLE_TEXTURE) ? GE_FEATURE_TEXTURE : 0) |
                        (ge_enabled(ge, GE_ENABLE_DITHER) ? GE_FEATURE_DITHER : 0);
    if (ge->registers[GE_VERTEX_TYPE] & GE_VERTEX_THROUGH)
        return features | GE_FEATURE_THROUGH;
    return features | (ge_enabled(ge, GE_ENABLE_FOG) ? GE_FEATURE_FOG : 0) |
           (ge_enabled(ge, GE_ENABLE_LIGHTING) && ge_enabled(ge, GE_SEPARATE_SPECULAR) ? GE_FEATURE_SPECULAR : 0);
}

void ge_begin_primitive(ge_engine *ge, uint32_t primitive, uint32_t features)
{
    if (primitive != GE_CONTINUE) {
        ge->assembly.primitive = primitive;
        ge->assembly.count = 0;
    }
    ge->assembly.features = features;
    ge_prepare_shader(ge, features);
}

static float near_distance(const ge_vertex *vertex)
{
    return vertex->clip[2] + vertex->clip[3];
}

static ge_vertex cut_at_near_plane(const ge_engine *ge, const ge_vertex *inside, const ge_vertex *beyond)
{
    float share = near_distance(inside) / (near_distance(inside) - near_distance(beyond));
    ge_vertex cut;
    for (int i = 0; i < 4; i++)
        cut.clip[i] = ge_narrow(inside->clip[i] + (beyond->clip[i] - inside->clip[i]) * share);
    for (int i = 0; i < GE_ATTRIBUTE_COUNT; i++)
        cut.attributes[i] = ge_narrow(inside->attributes[i] + (beyond->attributes[i] - inside->attributes[i]) * share);
    ge_project(ge, &cut);
    return cut;
}

static bool wholly_hidden(const ge_vertex *const *vertices, int count)
{
    int behind = 0, too_near = 0, too_far = 0;
    for (int i = 0; i < count; i++) {
        behind += vertices[i]->clip[3] < 0;
        too_near += near_distance(vertices[i]) < 0;
        too_far += vertices[i]->clip[2] > vertices[i]->clip[3];
    }
    return behind == count || too_near == count || too_far == count;
}

static bool must_cut(const ge_engine *ge, const ge_vertex *vertex)
{
    return ge_enabled(ge, GE_ENABLE_DEPTH_CLAMP) && near_distance(vertex) < 0;
}

static void draw_line(ge_engine *ge, const ge_vertex *ends[2])
{
    ge_vertex cuts[2];
    for (int i = 0; i < 2; i++) {
        if (!must_cut(ge, ends[i]))
            continue;
        cuts[i] = cut_at_near_plane(ge, ends[1 - i], ends[i]);
        ends[i] = &cuts[i];
    }
    if (!ends[0]->outside && !ends[1]->outside)
        ge_raster_line(ge, ends[0], ends[1]);
}

static void draw_triangle(ge_engine *ge, const ge_vertex *const corners[3], bool reversed)
{
    ge_vertex cuts[3];
    const ge_vertex *polygon[4];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        const ge_vertex *here = corners[i], *next = corners[(i + 1) % 3];
        bool beyond = must_cut(ge, here);
        if (!beyond)
            polygon[count++] = here;
        if (beyond != must_cut(ge, next)) {
            cuts[i] = beyond ? cut_at_near_plane(ge, next, here) : cut_at_near_plane(ge, here, next);
            polygon[count++] = &cuts[i];
        }
    }
    for (int i = 2; i < count; i++)
        if (!polygon[0]->outside && !polygon[i - 1]->outside && !polygon[i]->outside)
            ge_raster_triangle(ge, (const ge_vertex *[]){polygon[0], polygon[i - 1], polygon[i]}, reversed);
}

/* The primitive is the first `held` of the held vertices, and then the last. */
static void emit(ge_engine *ge, int held, const ge_vertex *last, bool reversed)
{
    const ge_vertex *vertices[3] = {&ge->assembly.held[0], &ge->assembly.held[1], last};
    vertices[held] = last;
    ge->primitives++;
    ge->cycles += CYCLES_PER_PRIMITIVE;
    if (wholly_hidden(vertices, held + 1))
        return;
    ge_vertex recolored[2];
    for (int i = 0; i < held && !(ge->assembly.features & GE_FEATURE_SMOOTH); i++) {
        recolored[i] = *vertices[i];
        memcpy(recolored[i].attributes, last->attributes, GE_FOG * sizeof *last->attributes);
        vertices[i] = &recolored[i];
    }
    if (held == 2)
        draw_triangle(ge, vertices, reversed);
    else if (held == 1 && ge->assembly.primitive != GE_SPRITES)
        draw_line(ge, vertices);
    else if (vertices[0]->outside || last->outside)
        return;
    else if (held == 1)
        ge_raster_sprite(ge, vertices[0], last);
    else
        ge_raster_point(ge, last);
}

void ge_add_vertex(ge_engine *ge, const ge_vertex *vertex)
{
    ge_assembly *assembly = &ge->assembly;
    uint32_t primitive = assembly->primitive, before = assembly->count++;
    uint32_t needed = primitive == GE_POINTS ? 0 : primitive >= GE_TRIANGLES && primitive <= GE_TRIANGLE_FAN ? 2 : 1;
    if (before < needed) {
        assembly->held[before] = *vertex;
        return;
    }
    emit(ge, (int)needed, vertex, primitive == GE_TRIANGLE_STRIP && before % 2);
    if (primitive == GE_TRIANGLE_STRIP)
        assembly->held[0] = assembly->held[1];
    if (primitive == GE_LINE_STRIP || primitive == GE_TRIANGLE_STRIP || primitive == GE_TRIANGLE_FAN)
        assembly->held[needed - 1] = *vertex;
    else
        assembly->count = 0;
}
