/* The slopes of a figure's attributes. */
#include "engine/psp/gpu/figure.h"

#include <stdlib.h>

/* The hardware's slopes of colour have ten fractional bits a pixel. */
static double color_slope(double per_subpixel)
{
    return (double)ge_round_down(per_subpixel * 0x1p14) * 0x1p-14;
}

static void fit_line(const ge_figure *figure, ge_planes *planes)
{
    int32_t width = figure->corners[1].x - figure->corners[0].x, height = figure->corners[1].y - figure->corners[0].y;
    bool steep = abs(height) > abs(width);
    double *slopes = steep ? planes->per_y : planes->per_x, run = steep ? height : width;
    for (int i = 0; i < GE_ATTRIBUTE_COUNT; i++)
        slopes[i] = (figure->values[1][i] - planes->value[i]) / run;
}

static void fit_sprite(const ge_figure *figure, ge_planes *planes)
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

static void fit_triangle(const ge_figure *figure, ge_planes *planes)
{
    const ge_point *at = figure->corners;
    double second_x = at[1].x - at[0].x, second_y = at[1].y - at[0].y;
    double third_x = at[2].x - at[0].x, third_y = at[2].y - at[0].y;
    double area = second_x * third_y - third_x * second_y;
    for (int i = 0; i < GE_ATTRIBUTE_COUNT; i++) {
        double to_second = figure->values[1][i] - planes->value[i], to_third = figure->values[2][i] - planes->value[i];
        /* Q divides, so even the sign of its zero counts. */
        if (to_second == 0 && to_third == 0 && i != GE_Q)
            continue;
        double per_x = (to_second * third_y - to_third * second_y) / area;
        double per_y = (to_third * second_x - to_second * third_x) / area;
        planes->per_x[i] = i < GE_DEPTH ? color_slope(per_x) : per_x;
        planes->per_y[i] = i < GE_DEPTH ? color_slope(per_y) : per_y;
    }
}

void ge_fit_planes(const ge_figure *figure, ge_planes *planes)
{
    planes->origin = figure->corners[0];
    for (int i = 0; i < GE_ATTRIBUTE_COUNT; i++)
        planes->value[i] = figure->values[0][i];
    memset(planes->per_x, 0, sizeof planes->per_x);
    memset(planes->per_y, 0, sizeof planes->per_y);
    if (figure->shape == GE_SHAPE_TRIANGLE)
        fit_triangle(figure, planes);
    else if (figure->shape == GE_SHAPE_SPRITE)
        fit_sprite(figure, planes);
    else if (figure->shape == GE_SHAPE_LINE)
        fit_line(figure, planes);
    for (int i = 0; i < GE_ATTRIBUTE_COUNT; i++) {
        planes->across[i] = (float)(planes->per_x[i] * GE_SUBPIXELS);
        planes->down[i] = (float)(planes->per_y[i] * GE_SUBPIXELS);
    }
}
