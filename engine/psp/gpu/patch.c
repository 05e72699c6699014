/* Bezier and B-spline surfaces, divided into strips of triangles, lines or points. */
#include "engine/psp/gpu/core.h"

enum { ORDER = 4, CONTROL_MAX = 255, OPEN_START = 1, OPEN_END = 2, CYCLES_PER_POINT = 32 };

typedef struct axis {
    bool spline;
    uint32_t edges, segments, divisions;
} axis;

/* A place along one axis, as weights of four control points in a row. */
typedef struct sample {
    uint32_t first;
    float weights[ORDER], slopes[ORDER];
    float parameter;
} sample;

/* The surface at one v: a curve through u, and how it changes with v. */
typedef struct curve {
    ge_model_vertex points[CONTROL_MAX], slopes[CONTROL_MAX];
    float parameter;
} curve;

static axis axis_of(bool spline, uint32_t controls, uint32_t edges, uint32_t divisions)
{
    return (axis){spline, edges, spline ? controls - (ORDER - 1) : (controls - 1) / (ORDER - 1), RTR_MAX(divisions, 1)};
}

/* Relative to the segment's start. An open end repeats its knot, and a Bezier segment is open at both. */
static float knot(const axis *along, uint32_t segment, int32_t index)
{
    int32_t before = along->spline ? (int32_t)segment : 0;
    int32_t after = along->spline ? (int32_t)(along->segments - segment) : 1;
    if (!along->spline || along->edges & OPEN_START)
        index = RTR_MAX(index, -before);
    if (!along->spline || along->edges & OPEN_END)
        index = RTR_MIN(index, after);
    return (float)index;
}

/* De Boor's recurrence, whose last round also gives the derivatives. */
static sample sample_at(const axis *along, uint32_t step)
{
    uint32_t segment = RTR_MIN(step / along->divisions, along->segments - 1);
    float t = (float)(step - segment * along->divisions) / (float)along->divisions;
    sample result = {along->spline ? segment : segment * (ORDER - 1), {1}, {0}, (float)segment + t};
    for (int32_t degree = 1; degree < ORDER; degree++) {
        float carried = 0, carried_slope = 0;
        for (int32_t i = 0; i < degree; i++) {
            float low = knot(along, segment, i + 1 - degree), high = knot(along, segment, i + 1);
            float share = result.weights[i] / (high - low);
            result.weights[i] = carried + (high - t) * share;
            result.slopes[i] = carried_slope - share;
            carried = (t - low) * share;
            carried_slope = share;
        }
        result.weights[degree] = carried;
        result.slopes[degree] = carried_slope;
    }
    return result;
}

/* The weights sum to `total`. Working from the first point keeps a value that all four share exact. */
static ge_model_vertex combine(const ge_model_vertex points[ORDER], const float weights[ORDER], float total)
{
    ge_model_vertex sum;
    for (int i = 0; i < GE_MODEL_VALUES; i++) {
        float base = points[0].values[i], change = 0;
        for (int point = 1; point < ORDER; point++)
            change += (points[point].values[i] - base) * weights[point];
        sum.values[i] = base * total + change;
    }
    return sum;
}

static void cut_curve(ge_engine *ge, const ge_vertex_source *source, uint32_t columns, sample v, curve *result)
{
    for (uint32_t column = 0; column < columns; column++) {
        ge_model_vertex controls[ORDER];
        for (uint32_t i = 0; i < ORDER; i++)
            ge_read_vertex(ge, source, (v.first + i) * columns + column, &controls[i]);
        result->points[column] = combine(controls, v.weights, 1);
        result->slopes[column] = combine(controls, v.slopes, 0);
    }
    result->parameter = v.parameter;
    ge->cycles += columns * CYCLES_PER_POINT;
}

static void add_point(ge_engine *ge, const ge_vertex_source *source, const curve *row, const sample *u)
{
    ge_model_vertex point = combine(row->points + u->first, u->weights, 1);
    ge_model_vertex across = combine(row->points + u->first, u->slopes, 0);
    ge_model_vertex down = combine(row->slopes + u->first, u->weights, 1);
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        float normal = across.values[j] * down.values[k] - across.values[k] * down.values[j];
        point.values[GE_MODEL_NORMAL + i] = ge_enabled(ge, GE_PATCH_FACING) ? -normal : normal;
    }
    if (!source->uv.type) {
        point.values[GE_MODEL_UV] = u->parameter;
        point.values[GE_MODEL_UV + 1] = row->parameter;
    }
    for (int i = GE_MODEL_COLOR; i < GE_MODEL_VALUES; i++)
        point.values[i] = ceilf(point.values[i]);
    for (int i = 0; i < GE_MODEL_VALUES; i++)
        point.values[i] = ge_narrow(point.values[i]);
    ge_vertex vertex;
    ge_transform(ge, source, &point, &vertex);
    ge_add_vertex(ge, &vertex);
    ge->cycles += CYCLES_PER_POINT;
}

void ge_draw_patch(ge_engine *ge, uint32_t argument, bool spline)
{
    static const uint32_t primitives[] = {GE_TRIANGLE_STRIP, GE_LINE_STRIP, GE_POINTS, GE_POINTS};
    uint32_t columns = ge_field(argument, 0, 8), rows = ge_field(argument, 8, 8);
    const ge_vertex_source *source = ge_take_vertices(ge, columns * rows);
    if (!source || columns < ORDER || rows < ORDER)
        return;
    axis u = axis_of(spline, columns, ge_field(argument, 16, 2), ge_field(ge->registers[GE_PATCH_DIVISION], 0, 7));
    axis v = axis_of(spline, rows, ge_field(argument, 18, 2), ge_field(ge->registers[GE_PATCH_DIVISION], 8, 7));
    curve curves[2];
    cut_curve(ge, source, columns, sample_at(&v, 0), &curves[0]);
    for (uint32_t row = 0; row < v.segments * v.divisions && !ge_exhausted(ge); row++) {
        cut_curve(ge, source, columns, sample_at(&v, row + 1), &curves[(row + 1) % 2]);
        ge_begin_primitive(ge, primitives[ge_field(ge->registers[GE_PATCH_PRIMITIVE], 0, 2)], ge_current_features(ge));
        for (uint32_t column = 0; column <= u.segments * u.divisions && !ge_exhausted(ge); column++) {
            sample place = sample_at(&u, column);
            add_point(ge, source, &curves[row % 2], &place);
            add_point(ge, source, &curves[(row + 1) % 2], &place);
        }
    }
}
