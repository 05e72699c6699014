/* In place of gif.c, in a build without giflib. */
#include "replay/video/encoders.h"

bool rtr_gif_check(rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "this retrace was built without giflib, which a .gif needs");
}

bool rtr_gif_write(rtr_canvas *canvas, FILE *stream, rtr_error *error)
{
    (void)canvas, (void)stream;
    return rtr_gif_check(error);
}
