/* Primitives into figures, and the time that they take. Positions are in sixteenths of a pixel, pixels are sampled at
 * their centres, and a centre on an edge belongs to the primitive on its right or below. */
#include "engine/psp/gpu/core.h"
#include "engine/psp/gpu/number_lanes.h"
#include "engine/psp/gpu/planes.h"

#include <stdlib.h>

enum { CYCLES_PER_ROW = 2, PIXELS_PER_CYCLE_LOG2 = 1, FILLED_PIXELS_PER_CYCLE_LOG2 = 2 };

/* Exact for the sizes that occur here, and several times faster than dividing 64-bit integers. */
static int64_t floor_divide(int64_t dividend, int64_t positive_divisor)
{
    return ge_round_down((double)dividend / (double)positive_divisor);
}

static int32_t to_subpixels(float position)
{
    return (int32_t)ge_round_down(ge_clamp(position, -2 * GE_SCREEN_SIZE, 2 * GE_SCREEN_SIZE) * GE_SUBPIXELS);
}

static ge_point position_of(const ge_vertex *vertex)
{
    return (ge_point){to_subpixels(vertex->screen[0]), to_subpixels(vertex->screen[1])};
}

/* The first pixel whose centre is at or after the position. */
static int32_t first_pixel(int32_t position)
{
    return (position + GE_PIXEL_CENTER - 1) >> 4;
}

/* Only texture coordinates are corrected for perspective. */
static void take_values(const ge_vertex *colored, const ge_vertex *mapped, float values[GE_ATTRIBUTE_COUNT])
{
    for (int i = 0; i < GE_DEPTH; i += LANE_COUNT)
        floats_store(values + i, floats_within(floats_load(colored->attributes + i), 0, GE_DEPTH_LIMIT));
    float_lanes last = floats_narrow(floats_load(mapped->attributes + GE_DEPTH) / colored->clip[3]);
    last[0] = ge_clamp(colored->attributes[GE_DEPTH], 0, GE_DEPTH_LIMIT);
    floats_store(values + GE_DEPTH, last);
}

/* Gives the end of the rows, to which it adds what is left of this one within the shader's sides. */
static ge_row *add_row(const ge_shader *shader, ge_row *end, int32_t y, int32_t left, int32_t right)
{
    left = RTR_MAX(left, shader->left);
    right = RTR_MIN(right, shader->right);
    if (left >= right)
        return end;
    *end = (ge_row){(uint16_t)left, (uint16_t)y, (uint16_t)(right - left)};
    return end + 1;
}

static ge_row *add_pixel(ge_engine *ge, ge_row *end, int32_t x, int32_t y)
{
    ge->cycles += CYCLES_PER_ROW;
    if (y < ge->shader.top || y >= ge->shader.bottom)
        return end;
    return add_row(&ge->shader, end, y, x, x + 1);
}

static bool is_even_along_rows(const ge_figure *figure)
{
    if (ge_has_one_color(figure) && ge_is_uniform(figure, GE_DEPTH, 1))
        return true;
    ge_planes planes;
    fit_planes(figure, &planes);
    const float *across = planes.across;
    return across[GE_RED] == 0 && across[GE_GREEN] == 0 && across[GE_BLUE] == 0 && across[GE_ALPHA] == 0 &&
           across[GE_DEPTH] == 0;
}

/* The figure has its shape, corners and values, and its rows are the engine's up to `end`. */
static void finish_figure(ge_engine *ge, ge_figure *figure, const ge_row *end)
{
    const ge_row *first = ge->rows;
    if (end == first)
        return;
    figure->fills = ge->shader.fills && is_even_along_rows(figure);
    int rate_log2 = figure->fills ? FILLED_PIXELS_PER_CYCLE_LOG2 : PIXELS_PER_CYCLE_LOG2;
    int32_t cycles = 0, pixels = 0, right = 0;
    for (const ge_row *row = first; row < end; row++) {
        cycles += row->count >> rate_log2;
        pixels += row->count;
        right = RTR_MAX(right, row->x + row->count);
    }
    figure->rows = first;
    figure->row_count = (uint32_t)(end - first);
    figure->pixel_count = (uint32_t)pixels;
    figure->top = RTR_MIN(first->y, end[-1].y);
    figure->bottom = RTR_MAX(first->y, end[-1].y) + 1;
    figure->right = right;
    ge->cycles += (uint32_t)cycles;
    ge->first_row = RTR_MIN(ge->first_row, figure->top);
    ge->last_row = RTR_MAX(ge->last_row, figure->bottom - 1);
    ge_submit(ge, figure);
}

void ge_raster_point(ge_engine *ge, const ge_vertex *vertex)
{
    ge_figure figure;
    figure.shape = GE_SHAPE_POINT;
    ge_point at = figure.corners[0] = position_of(vertex);
    take_values(vertex, vertex, figure.values[0]);
    finish_figure(ge, &figure, add_pixel(ge, ge->rows, at.x >> 4, at.y >> 4));
}

/* One pixel for each centre that the line passes along its longer axis, with the last end left out. */
void ge_raster_line(ge_engine *ge, const ge_vertex *from, const ge_vertex *to)
{
    ge_figure figure;
    figure.shape = GE_SHAPE_LINE;
    ge_point start = figure.corners[0] = position_of(from), end = figure.corners[1] = position_of(to);
    bool steep = abs(end.y - start.y) > abs(end.x - start.x);
    if (steep) {
        start = (ge_point){start.y, start.x};
        end = (ge_point){end.y, end.x};
    }
    int64_t run = end.x - start.x, rise = end.y - start.y;
    if (!run)
        return;
    int32_t first = run > 0 ? first_pixel(start.x) : first_pixel(end.x + 1);
    int32_t limit = run > 0 ? first_pixel(end.x) : first_pixel(start.x + 1);
    limit = RTR_MIN(limit, steep ? ge->shader.bottom : ge->shader.right);
    ge_row *rows = ge->rows;
    for (int32_t major = RTR_MAX(first, 0); major < limit; major++) {
        int64_t along = abs(major * GE_SUBPIXELS + GE_PIXEL_CENTER - start.x);
        int32_t minor = (int32_t)floor_divide(start.y * llabs(run) + rise * along, llabs(run) * GE_SUBPIXELS);
        rows = add_pixel(ge, rows, steep ? minor : major, steep ? major : minor);
    }
    take_values(from, from, figure.values[0]);
    take_values(to, to, figure.values[1]);
    finish_figure(ge, &figure, rows);
}

/* All but the texture coordinates come from the second vertex. */
void ge_raster_sprite(ge_engine *ge, const ge_vertex *first, const ge_vertex *second)
{
    ge_figure figure;
    figure.shape = GE_SHAPE_SPRITE;
    ge_point a = figure.corners[0] = position_of(first), b = figure.corners[1] = position_of(second);
    int32_t left = first_pixel(RTR_MIN(a.x, b.x)), right = first_pixel(RTR_MAX(a.x, b.x));
    int32_t top = RTR_MAX(first_pixel(RTR_MIN(a.y, b.y)), ge->shader.top);
    int32_t bottom = RTR_MIN(first_pixel(RTR_MAX(a.y, b.y)), ge->shader.bottom);
    if (a.x == b.x || top >= bottom)
        return;
    ge->cycles += (uint32_t)(bottom - top) * CYCLES_PER_ROW;
    ge_row *rows = ge->rows;
    for (int32_t y = top; y < bottom; y++)
        rows = add_row(&ge->shader, rows, y, left, right);
    take_values(second, first, figure.values[0]);
    take_values(second, second, figure.values[1]);
    finish_figure(ge, &figure, rows);
}

/* The first pixel that is on or right of an edge, row after row, as a whole number and a fraction. */
typedef struct edge {
    int32_t pixel, remainder;
    int32_t pixel_step, remainder_step, divisor;
} edge;

static edge edge_at(ge_point top, ge_point bottom, int32_t y)
{
    int64_t width = bottom.x - top.x, height = bottom.y - top.y, divisor = GE_SUBPIXELS * height;
    int64_t crossing = top.x * height + width * (y * GE_SUBPIXELS + GE_PIXEL_CENTER - top.y);
    int64_t start = crossing + GE_PIXEL_CENTER * height - 1, step = width * GE_SUBPIXELS;
    int64_t pixel = floor_divide(start, divisor), pixel_step = floor_divide(step, divisor);
    return (edge){(int32_t)pixel, (int32_t)(start - pixel * divisor), (int32_t)pixel_step,
                  (int32_t)(step - pixel_step * divisor), (int32_t)divisor};
}

/* Gives the pixel of this row, and moves to the next. */
static inline int32_t follow(edge *side)
{
    int32_t pixel = side->pixel, remainder = side->remainder + side->remainder_step;
    int32_t carry = remainder >= side->divisor;
    side->pixel += side->pixel_step + carry;
    side->remainder = remainder - (side->divisor & -carry);
    return pixel;
}

/* The corners are in order of height. */
static ge_row *cover_triangle(ge_engine *ge, const ge_point at[3], int32_t top, int32_t bottom)
{
    ge_row *rows = ge->rows;
    edge long_side = edge_at(at[0], at[2], top);
    int32_t y = top;
    for (int half = 0; half < 2; half++) {
        int32_t end = RTR_MIN(first_pixel(at[half + 1].y), bottom);
        if (y >= end)
            continue;
        for (edge short_side = edge_at(at[half], at[half + 1], y); y < end; y++) {
            int32_t a = follow(&long_side), b = follow(&short_side);
            rows = add_row(&ge->shader, rows, y, RTR_MIN(a, b), RTR_MAX(a, b));
        }
    }
    return rows;
}

static void order_by_height(ge_point at[3], const ge_vertex *corners[3], int upper)
{
    ge_point first = at[upper];
    const ge_vertex *corner = corners[upper];
    if (first.y > at[upper + 1].y) {
        at[upper] = at[upper + 1];
        at[upper + 1] = first;
        corners[upper] = corners[upper + 1];
        corners[upper + 1] = corner;
    }
}

static int64_t twice_area(const ge_point at[3])
{
    return (int64_t)(at[1].x - at[0].x) * (at[2].y - at[0].y) - (int64_t)(at[2].x - at[0].x) * (at[1].y - at[0].y);
}

void ge_raster_triangle(ge_engine *ge, const ge_vertex *const corners[3], bool reversed)
{
    ge_figure figure;
    figure.shape = GE_SHAPE_TRIANGLE;
    ge_point *at = figure.corners;
    for (int i = 0; i < 3; i++)
        at[i] = position_of(corners[i]);
    int64_t area = twice_area(at);
    bool clockwise = (area > 0) != reversed, keeps_clockwise = ge->shader.features & GE_FEATURE_CLOCKWISE;
    if (!area || (ge->shader.features & GE_FEATURE_CULL && clockwise != keeps_clockwise))
        return;
    const ge_vertex *sorted[3] = {corners[0], corners[1], corners[2]};
    order_by_height(at, sorted, 0);
    order_by_height(at, sorted, 1);
    order_by_height(at, sorted, 0);
    int32_t top = RTR_MAX(first_pixel(at[0].y), ge->shader.top),
            bottom = RTR_MIN(first_pixel(at[2].y), ge->shader.bottom);
    if (top >= bottom)
        return;
    ge->cycles += (uint32_t)(bottom - top) * CYCLES_PER_ROW;
    const ge_row *end = cover_triangle(ge, at, top, bottom);
    if (end == ge->rows)
        return;
    for (int i = 0; i < 3; i++)
        take_values(sorted[i], sorted[i], figure.values[i]);
    finish_figure(ge, &figure, end);
}
