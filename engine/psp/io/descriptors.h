/* What the two halves of the file manager share: open files in descriptors.c, and calls on paths in folders.c. */
#ifndef RTR_ENGINE_PSP_IO_DESCRIPTORS_H
#define RTR_ENGINE_PSP_IO_DESCRIPTORS_H

#include "engine/psp/io/files.h"
#include "engine/psp/kernel/objects.h"

enum { PSP_STDIN, PSP_STDOUT, PSP_STDERR };

/* Its object's name is that of its device. */
typedef struct psp_descriptor {
    psp_object object;
    uint32_t number;
    char path[PSP_PATH_SIZE];
    uint32_t flags;
    uint64_t position; /* for a folder, in `names` */
    bool is_folder;
    rtr_buffer names;

    /* An asynchronous operation is done at once; its result is held back until it would have ended. */
    bool busy;
    bool has_result;
    bool closes; /* once the result is taken */
    uint64_t result;
    uint32_t callback;
    uint32_t callback_argument;
} psp_descriptor;

extern const psp_object_type psp_descriptor_object;
extern const psp_device psp_terminal_device;

/* NULL when too many are open. */
psp_descriptor *psp_descriptor_create(psp_machine *psp, const psp_path *path);
/* Also gives its path. NULL for a number that is not open. */
psp_descriptor *psp_descriptor_find(psp_machine *psp, uint32_t number, psp_path *path);

/* 0 when the caller can wait for the device, or else the error. */
uint32_t psp_device_check(const psp_machine *psp, const psp_device *device);
/* Gives the result after the time that the device takes. */
uint32_t psp_device_finish(psp_machine *psp, const psp_device *device, uint32_t result);

void psp_terminal_write(psp_machine *psp, uint32_t number, const void *text, size_t size);

#endif
