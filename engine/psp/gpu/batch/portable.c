/* The quick painter for any host. */
#include "engine/psp/gpu/batch/paint.h"

void ge_paint_portably(const ge_shader *shader, const ge_figure *figure, uint32_t bands)
{
    paint_figure(shader, figure, bands);
}
