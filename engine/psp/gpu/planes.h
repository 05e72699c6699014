/* The slopes of a figure's attributes. */
#ifndef RTR_ENGINE_PSP_GPU_PLANES_H
#define RTR_ENGINE_PSP_GPU_PLANES_H

#include "engine/psp/gpu/lanes.h"

#include <stdlib.h>

enum { DOUBLE_COUNT = LANE_COUNT / 2 };

/* A figure's attributes as linear functions of position. */
typedef struct ge_planes {
    ge_point origin;
    double value[GE_ATTRIBUTE_COUNT], per_x[GE_ATTRIBUTE_COUNT], per_y[GE_ATTRIBUTE_COUNT];
    float across[GE_ATTRIBUTE_COUNT]; /* the change from one pixel to the next */
    float down[GE_ATTRIBUTE_COUNT];
} ge_planes;

LANES_INLINE double_lanes doubles_load(const double *values)
{
    double_lanes loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

LANES_INLINE void doubles_store(double *values, double_lanes stored)
{
    memcpy(values, &stored, sizeof stored);
}

LANES_INLINE double_lanes doubles_from_floats(const float *values)
{
    short_float_lanes loaded;
    memcpy(&loaded, values, sizeof loaded);
    return __builtin_convertvector(loaded, double_lanes);
}

LANES_INLINE void doubles_to_floats(float *values, double_lanes stored)
{
    short_float_lanes rounded = __builtin_convertvector(stored, short_float_lanes);
    memcpy(values, &rounded, sizeof rounded);
}

/* The hardware's slopes of colour have ten fractional bits a pixel, and round down. */
LANES_INLINE double_lanes color_slopes(double_lanes per_subpixel)
{
    const double last_place = 0x1p-14, leaves_no_finer_place = 0x1.8p52 * last_place;
    double_lanes nearest = per_subpixel + leaves_no_finer_place - leaves_no_finer_place;
    lanes excess = (lanes)(nearest > per_subpixel) & (lanes)((double_lanes){0} + last_place);
    return nearest - (double_lanes)excess;
}

LANES_INLINE void fit_line(const ge_figure *figure, ge_planes *planes)
{
    int32_t width = figure->corners[1].x - figure->corners[0].x, height = figure->corners[1].y - figure->corners[0].y;
    bool steep = abs(height) > abs(width);
    double *slopes = steep ? planes->per_y : planes->per_x, run = steep ? height : width;
    for (int i = 0; i < GE_ATTRIBUTE_COUNT; i++)
        slopes[i] = (figure->values[1][i] - planes->value[i]) / run;
}

LANES_INLINE void fit_sprite(const ge_figure *figure, ge_planes *planes)
{
    int32_t width = figure->corners[1].x - figure->corners[0].x, height = figure->corners[1].y - figure->corners[0].y;
    /* Corners on the rising diagonal turn the texture by a quarter. */
    bool turned = (width > 0) != (height > 0);
    for (int i = GE_S; i <= GE_Q; i++) {
        double change = figure->values[1][i] - planes->value[i];
        if ((i != GE_T) != turned)
            planes->per_x[i] = change / width;
        else
            planes->per_y[i] = change / height;
    }
}

LANES_INLINE void fit_triangle(const ge_figure *figure, ge_planes *planes)
{
    const ge_point *at = figure->corners;
    double second_x = at[1].x - at[0].x, second_y = at[1].y - at[0].y;
    double third_x = at[2].x - at[0].x, third_y = at[2].y - at[0].y;
    double area = second_x * third_y - third_x * second_y;
#pragma GCC unroll 6
    for (int i = 0; i < GE_ATTRIBUTE_COUNT; i += DOUBLE_COUNT) {
        double_lanes to_second = doubles_from_floats(figure->values[1] + i) - doubles_load(planes->value + i);
        double_lanes to_third = doubles_from_floats(figure->values[2] + i) - doubles_load(planes->value + i);
        double_lanes per_x = (to_second * third_y - to_third * second_y) / area;
        double_lanes per_y = (to_third * second_x - to_second * third_x) / area;
        doubles_store(planes->per_x + i, i < GE_DEPTH ? color_slopes(per_x) : per_x);
        doubles_store(planes->per_y + i, i < GE_DEPTH ? color_slopes(per_y) : per_y);
    }
}

LANES_INLINE void fit_planes(const ge_figure *figure, ge_planes *planes)
{
    planes->origin = figure->corners[0];
#pragma GCC unroll 6
    for (int i = 0; i < GE_ATTRIBUTE_COUNT; i += DOUBLE_COUNT) {
        doubles_store(planes->value + i, doubles_from_floats(figure->values[0] + i));
        doubles_store(planes->per_x + i, (double_lanes){0});
        doubles_store(planes->per_y + i, (double_lanes){0});
    }
    if (figure->shape == GE_SHAPE_TRIANGLE)
        fit_triangle(figure, planes);
    else if (figure->shape == GE_SHAPE_SPRITE)
        fit_sprite(figure, planes);
    else if (figure->shape == GE_SHAPE_LINE)
        fit_line(figure, planes);
#pragma GCC unroll 6
    for (int i = 0; i < GE_ATTRIBUTE_COUNT; i += DOUBLE_COUNT) {
        doubles_to_floats(planes->across + i, doubles_load(planes->per_x + i) * (double)GE_SUBPIXELS);
        doubles_to_floats(planes->down + i, doubles_load(planes->per_y + i) * (double)GE_SUBPIXELS);
    }
}

#endif
