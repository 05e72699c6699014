/* A part of the PSP's system software: its functions, its state and its hooks. A file defines one, and
 * libraries.c lists it.
 *
 *     static uint32_t get_count(psp_machine *psp, uint32_t added)
 *     {
 *         counter *state = psp_state(psp, &psp_counter_library);
 *         return state->value + added;
 *     }
 *     static const psp_function functions[] = {{"sceCounterGet", PSP_RUN(get_count), 1, 0, 0}, {0}};
 *     const psp_library psp_counter_library = {"counter", functions, sizeof(counter), fields};
 */
#ifndef RTR_ENGINE_PSP_LIBRARY_H
#define RTR_ENGINE_PSP_LIBRARY_H

#include "engine/machine.h"
#include "engine/psp/fields.h"
#include "engine/psp/function.h"

typedef struct psp_object_type psp_object_type;
typedef struct psp_wait_type psp_wait_type;
typedef struct psp_device psp_device;

/* Host code to run later: when a timer is due, or when guest code returns `result`. Savestates hold its name. */
typedef struct psp_handler {
    const char *name;
    void (*run)(psp_machine *psp, uint32_t argument, uint32_t result);
} psp_handler;

enum { PSP_PATH_SIZE = 512 };

/* The program to start. */
typedef struct psp_boot {
    rtr_buffer executable;    /* ELF, PRX or PBP */
    char path[PSP_PATH_SIZE]; /* as the guest sees it; the guest starts in its folder */
} psp_boot;

/* Every member but the name may be left out. Lists end with a zero entry. Hooks run in the order of registration. */
typedef struct psp_library {
    const char *name;
    const psp_function *functions;
    size_t state_size; /* zeroed at first */
    const psp_field *state_fields;

    const psp_object_type *const *object_types;
    const psp_wait_type *const *wait_types;
    const psp_handler *const *handlers;
    const psp_device *const *devices;
    const char *const *options; /* the keys that it reads in `open` */

    /* Runs before the program is loaded. `close` runs even when this or an earlier `open` failed or never ran. */
    bool (*open)(psp_machine *psp, const rtr_machine_desc *desc, rtr_error *error);
    void (*close)(psp_machine *psp);
    /* Adds its columns and records its options. Emit to psp->writer, whenever that is not NULL. */
    void (*attach)(psp_machine *psp, rtr_writer *writer);
    /* A frame begins as the vertical blank does, with psp->input and psp->frame already set. */
    void (*begin_frame)(psp_machine *psp);
    /* The place to set psp->machine.audio. */
    void (*end_frame)(psp_machine *psp);
    /* What is on the screen now. One library has this. */
    rtr_picture (*picture)(psp_machine *psp);

    /* For state that fields cannot describe: `save` packs one value, which `load` gets back (NULL if it is missing).
     * `load` runs after all fields and objects are in place, so it can also check them or drop caches. */
    void (*save)(psp_machine *psp, msgpack_packer *packer);
    bool (*load)(psp_machine *psp, const msgpack_object *saved, rtr_error *error);

    /* Content that is not itself a program, such as a disc. `boot` runs after every `open`. */
    bool (*accepts)(const char *path, const uint8_t *head, size_t head_size);
    bool (*boot)(psp_machine *psp, const char *path, psp_boot *boot, rtr_error *error);
} psp_library;

/* Ends with NULL. */
extern const psp_library *const psp_libraries[];

void *psp_state(psp_machine *psp, const psp_library *library);

uint32_t psp_nid(const char *name);
const psp_function *psp_function_find(const psp_machine *psp, uint32_t nid);

/* For the machine itself. */
bool psp_libraries_open(psp_machine *psp, const rtr_machine_desc *desc, rtr_error *error);
void psp_libraries_close(psp_machine *psp);

#endif
