/* The routines for any host. */
#include "engine/psp/gpu/batch/convert.h"
#include "engine/psp/gpu/batch/paint.h"

const ge_routines ge_portable_routines = {paint_figure, widen_row, scan_out_row};
