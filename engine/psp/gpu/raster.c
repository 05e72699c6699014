/* Primitives into spans. Positions are in sixteenths of a pixel, pixels are sampled at their centres, and a centre on
 * an edge belongs to the primitive on its right or below. */
#include "engine/psp/gpu/core.h"

#include <stdlib.h>

enum { CENTER = GE_SUBPIXELS / 2, CYCLES_PER_ROW = 2 };

typedef struct point {
    int64_t x, y;
} point;

/* Attributes as linear functions of position. */
typedef struct planes {
    point origin;
    double value[GE_ATTRIBUTE_COUNT], per_x[GE_ATTRIBUTE_COUNT], per_y[GE_ATTRIBUTE_COUNT];
} planes;

static int64_t round_down(double value)
{
    int64_t whole = (int64_t)value;
    return whole - ((double)whole > value);
}

/* Exact for the sizes that occur here, and several times faster than dividing 64-bit integers. */
static int64_t floor_divide(int64_t dividend, int64_t positive_divisor)
{
    return round_down((double)dividend / (double)positive_divisor);
}

/* The hardware's slopes of colour have ten fractional bits a pixel. */
static double color_slope(double per_subpixel)
{
    return (double)round_down(per_subpixel * 0x1p14) * 0x1p-14;
}

static int64_t to_subpixels(float position)
{
    return round_down(ge_clamp(position, -2 * GE_SCREEN_SIZE, 2 * GE_SCREEN_SIZE) * GE_SUBPIXELS);
}

static point position_of(const ge_vertex *vertex)
{
    return (point){to_subpixels(vertex->screen[0]), to_subpixels(vertex->screen[1])};
}

/* The first pixel whose centre is at or after the position. */
static int64_t first_pixel(int64_t position)
{
    return (position + CENTER - 1) >> 4;
}

/* Only texture coordinates are corrected for perspective. */
static void attributes_of(const ge_vertex *vertex, double values[GE_ATTRIBUTE_COUNT])
{
    for (int i = 0; i < GE_S; i++)
        values[i] = ge_clamp(vertex->attributes[i], 0, GE_DEPTH_LIMIT);
    for (int i = GE_S; i < GE_ATTRIBUTE_COUNT; i++)
        values[i] = ge_narrow(vertex->attributes[i] / vertex->clip[3]);
}

static void start_spans(const planes *surface, ge_span *span)
{
    for (int i = 0; i < GE_ATTRIBUTE_COUNT; i++) {
        span->across[i] = (float)(surface->per_x[i] * GE_SUBPIXELS);
        span->down[i] = (float)(surface->per_y[i] * GE_SUBPIXELS);
    }
}

static void draw_row(ge_engine *ge, const planes *surface, ge_span *span, int64_t y, int64_t left, int64_t right)
{
    left = RTR_MAX(left, ge->shader.left);
    right = RTR_MIN(right, ge->shader.right);
    ge->cycles += CYCLES_PER_ROW;
    if (left >= right || y < ge->shader.top || y >= ge->shader.bottom)
        return;
    double from_x = (double)(left * GE_SUBPIXELS + CENTER - surface->origin.x);
    double from_y = (double)(y * GE_SUBPIXELS + CENTER - surface->origin.y);
    for (int i = 0; i < GE_ATTRIBUTE_COUNT; i++)
        span->start[i] = (float)(surface->value[i] + surface->per_x[i] * from_x + surface->per_y[i] * from_y);
    span->x = (int32_t)left;
    span->y = (int32_t)y;
    span->count = (int32_t)(right - left);
    ge->first_row = RTR_MIN(ge->first_row, span->y);
    ge->last_row = RTR_MAX(ge->last_row, span->y);
    ge_shade_span(ge, span);
}

void ge_raster_point(ge_engine *ge, const ge_vertex *vertex)
{
    planes surface = {.origin = position_of(vertex)};
    ge_span span = {0};
    attributes_of(vertex, surface.value);
    int64_t x = floor_divide(surface.origin.x, GE_SUBPIXELS);
    draw_row(ge, &surface, &span, floor_divide(surface.origin.y, GE_SUBPIXELS), x, x + 1);
}

/* One pixel for each centre that the line passes along its longer axis, with the last end left out. */
void ge_raster_line(ge_engine *ge, const ge_vertex *from, const ge_vertex *to)
{
    point start = position_of(from), end = position_of(to);
    planes surface = {.origin = start};
    bool steep = llabs(end.y - start.y) > llabs(end.x - start.x);
    if (steep) {
        start = (point){start.y, start.x};
        end = (point){end.y, end.x};
    }
    int64_t run = end.x - start.x, rise = end.y - start.y;
    if (!run)
        return;
    double last[GE_ATTRIBUTE_COUNT];
    attributes_of(from, surface.value);
    attributes_of(to, last);
    for (int i = 0; i < GE_ATTRIBUTE_COUNT; i++)
        (steep ? surface.per_y : surface.per_x)[i] = (last[i] - surface.value[i]) / (double)run;
    ge_span span;
    start_spans(&surface, &span);
    int64_t first = run > 0 ? first_pixel(start.x) : first_pixel(end.x + 1);
    int64_t limit = run > 0 ? first_pixel(end.x) : first_pixel(start.x + 1);
    limit = RTR_MIN(limit, steep ? ge->shader.bottom : ge->shader.right);
    for (int64_t major = RTR_MAX(first, 0); major < limit; major++) {
        int64_t along = llabs(major * GE_SUBPIXELS + CENTER - start.x);
        int64_t minor = floor_divide(start.y * llabs(run) + rise * along, llabs(run) * GE_SUBPIXELS);
        int64_t x = steep ? minor : major;
        draw_row(ge, &surface, &span, steep ? major : minor, x, x + 1);
    }
}

/* All but the texture coordinates come from the second vertex. */
void ge_raster_sprite(ge_engine *ge, const ge_vertex *first, const ge_vertex *second)
{
    point a = position_of(first), b = position_of(second);
    if (a.x == b.x || a.y == b.y)
        return;
    planes surface = {.origin = a};
    attributes_of(second, surface.value);
    /* Corners on the rising diagonal turn the texture by a quarter. */
    bool turned = (a.x < b.x) != (a.y < b.y);
    for (int i = GE_S; i <= GE_Q; i++) {
        double start = ge_narrow(first->attributes[i] / second->clip[3]);
        if ((i != GE_T) != turned)
            surface.per_x[i] = (surface.value[i] - start) / (double)(b.x - a.x);
        else
            surface.per_y[i] = (surface.value[i] - start) / (double)(b.y - a.y);
        surface.value[i] = start;
    }
    ge_span span;
    start_spans(&surface, &span);
    int64_t left = first_pixel(RTR_MIN(a.x, b.x)), right = first_pixel(RTR_MAX(a.x, b.x));
    int64_t top = first_pixel(RTR_MIN(a.y, b.y)), bottom = first_pixel(RTR_MAX(a.y, b.y));
    for (int64_t y = RTR_MAX(top, ge->shader.top); y < RTR_MIN(bottom, ge->shader.bottom); y++)
        draw_row(ge, &surface, &span, y, left, right);
}

/* The first pixel of the row that is on or right of an edge, which runs downwards. */
static int64_t edge_pixel(point top, point bottom, int64_t y)
{
    int64_t height = bottom.y - top.y;
    int64_t crossing = top.x * height + (bottom.x - top.x) * (y * GE_SUBPIXELS + CENTER - top.y);
    return floor_divide(crossing + CENTER * height - 1, GE_SUBPIXELS * height);
}

static void fit_planes(const ge_vertex *const corners[3], const point at[3], int64_t area, planes *surface)
{
    double second[GE_ATTRIBUTE_COUNT], third[GE_ATTRIBUTE_COUNT];
    surface->origin = at[0];
    attributes_of(corners[0], surface->value);
    attributes_of(corners[1], second);
    attributes_of(corners[2], third);
    for (int i = 0; i < GE_ATTRIBUTE_COUNT; i++) {
        double to_second = second[i] - surface->value[i], to_third = third[i] - surface->value[i];
        surface->per_x[i] =
            (to_second * (double)(at[2].y - at[0].y) - to_third * (double)(at[1].y - at[0].y)) / (double)area;
        surface->per_y[i] =
            (to_third * (double)(at[1].x - at[0].x) - to_second * (double)(at[2].x - at[0].x)) / (double)area;
    }
    for (int i = 0; i < GE_DEPTH; i++) {
        surface->per_x[i] = color_slope(surface->per_x[i]);
        surface->per_y[i] = color_slope(surface->per_y[i]);
    }
}

static void order_by_height(point at[3], const ge_vertex *corners[3], int upper)
{
    point first = at[upper];
    const ge_vertex *corner = corners[upper];
    if (first.y > at[upper + 1].y) {
        at[upper] = at[upper + 1];
        at[upper + 1] = first;
        corners[upper] = corners[upper + 1];
        corners[upper + 1] = corner;
    }
}

static int64_t twice_area(const point at[3])
{
    return (at[1].x - at[0].x) * (at[2].y - at[0].y) - (at[2].x - at[0].x) * (at[1].y - at[0].y);
}

void ge_raster_triangle(ge_engine *ge, const ge_vertex *const corners[3], bool reversed)
{
    point at[3] = {position_of(corners[0]), position_of(corners[1]), position_of(corners[2])};
    int64_t area = twice_area(at);
    bool clockwise = (area > 0) != reversed, keeps_clockwise = ge->shader.features & GE_FEATURE_CLOCKWISE;
    if (!area || (ge->shader.features & GE_FEATURE_CULL && clockwise != keeps_clockwise))
        return;
    const ge_vertex *sorted[3] = {corners[0], corners[1], corners[2]};
    order_by_height(at, sorted, 0);
    order_by_height(at, sorted, 1);
    order_by_height(at, sorted, 0);
    int64_t top = RTR_MAX(first_pixel(at[0].y), ge->shader.top), middle = first_pixel(at[1].y);
    int64_t bottom = RTR_MIN(first_pixel(at[2].y), ge->shader.bottom);
    if (top >= bottom)
        return;
    planes surface;
    ge_span span;
    fit_planes(sorted, at, twice_area(at), &surface);
    start_spans(&surface, &span);
    for (int64_t y = top; y < bottom; y++) {
        int64_t long_side = edge_pixel(at[0], at[2], y);
        int64_t short_side = y < middle ? edge_pixel(at[0], at[1], y) : edge_pixel(at[1], at[2], y);
        draw_row(ge, &surface, &span, y, RTR_MIN(long_side, short_side), RTR_MAX(long_side, short_side));
    }
}
