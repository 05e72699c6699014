/* What a PS1 program prints, on its way into the trace, and the screenshots that it asks for there. */
#ifndef RTR_ENGINE_LIBRETRO_PSX_TTY_H
#define RTR_ENGINE_LIBRETRO_PSX_TTY_H

#include "engine/machine.h"

enum { PSX_LINE_SIZE = 1024 };

typedef struct rtr_psx_tty {
    rtr_buffer text;          /* of this frame */
    rtr_buffer labels;        /* of its shots, each with a NUL */
    char line[PSX_LINE_SIZE]; /* the end of the unfinished line, which belongs in a savestate */
    size_t line_size;
    rtr_writer *writer;
    rtr_column column;
} rtr_psx_tty;

/* The writer may be NULL. */
void rtr_psx_tty_attach(rtr_psx_tty *tty, rtr_writer *writer);
/* Emits the frame's text, and sets the machine's shots. */
bool rtr_psx_tty_end_frame(rtr_psx_tty *tty, rtr_machine *machine, rtr_warnings warnings, rtr_error *error);
void rtr_psx_tty_free(rtr_psx_tty *tty);

#endif
