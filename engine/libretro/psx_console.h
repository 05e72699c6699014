/* The PlayStation's insides, shared by psx.c, psx_load.c and psx_note.c. */
#ifndef RTR_ENGINE_LIBRETRO_PSX_CONSOLE_H
#define RTR_ENGINE_LIBRETRO_PSX_CONSOLE_H

#include "engine/libretro/psx_rearmed.h"
#include "engine/libretro/psx_tty.h"

#define RTR_PSX_OPTION_ASSIST "assist"

typedef enum rtr_psx_core {
    RTR_PSX_OTHER_CORE,
    RTR_PSX_MEDNAFEN, /* Debian's build */
    RTR_PSX_BEETLE,   /* its successor, which shows its memory and takes more kinds of disc */
    RTR_PSX_REARMED,
} rtr_psx_core;

typedef struct rtr_psx {
    rtr_psx_core core;
    bool assists; /* the option: whether the console may differ from the bare core's */
    bool warn_of_sticks[RTR_PAD_COUNT];
    bool is_dualshock[RTR_PAD_COUNT];
    rtr_buffer rom; /* the BIOS, for Debian's core */
    char bios_hash[RTR_SHA256_TEXT];
    rtr_buffer exe;
    rtr_buffer first_state; /* of an EXE on PCSX ReARMed, which loads it only once */
    rtr_rearmed rearmed;
    rtr_psx_watch watch;
    rtr_psx_cpu cpu; /* where the kernel is not watched */
    rtr_psx_tty tty;
} rtr_psx;

/* psx_load.c: checks the content and the BIOS, and points the host at mended copies where the core needs them. */
bool rtr_psx_prepare_files(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error);

/* psx_note.c: the host's hooks. */
bool rtr_psx_serialize(rtr_host *host, uint8_t *state, size_t size);
void rtr_psx_extend_state(rtr_host *host, rtr_buffer *state);
bool rtr_psx_unserialize(rtr_host *host, const uint8_t *state, size_t size);

#endif
