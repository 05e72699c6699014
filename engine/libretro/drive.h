/* The disc drive of a core that was given several discs. */
#ifndef RTR_ENGINE_LIBRETRO_DRIVE_H
#define RTR_ENGINE_LIBRETRO_DRIVE_H

#include "engine/machine.h"

#include <libretro.h>

typedef struct rtr_drive {
    struct retro_disk_control_callback control; /* all NULL for a core that has none */
    bool lid_is_open;
    uint64_t moved_at; /* the frame on which the lid last moved */
} rtr_drive;

/* All but rtr_drive_save run inside the core. This one sets the machine's `disc` and `disc_count`. */
void rtr_drive_start(const rtr_drive *drive, rtr_machine *machine);
/* Brings the lid and the disc into line with an rtr_input's `disc`. */
bool rtr_drive_follow(rtr_drive *drive, rtr_machine *machine, unsigned disc, rtr_error *error);

/* Few cores keep the drive in their states. So once its lid has moved, a note of it follows each state. */
void rtr_drive_save(const rtr_drive *drive, const rtr_machine *machine, rtr_buffer *state);
/* Call it before the core is given the state. It takes the note off the size. */
bool rtr_drive_load(rtr_drive *drive, rtr_machine *machine, const uint8_t *state, size_t *size, rtr_error *error);

#endif
