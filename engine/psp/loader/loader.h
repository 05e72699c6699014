/* Loading an ELF, PRX or PBP into guest memory, and linking it with the system and the other modules. */
#ifndef RTR_ENGINE_PSP_LOADER_LOADER_H
#define RTR_ENGINE_PSP_LOADER_LOADER_H

#include "engine/psp/kernel/partitions.h"
#include "engine/psp/kernel/threads.h"

enum { PSP_MAX_SEGMENTS = 4 };

typedef struct psp_module {
    psp_object object; /* with the name and attributes of its module info */
    uint32_t version;
    uint32_t address;
    uint32_t size;
    uint32_t gp;
    uint32_t entry;
    uint32_t start; /* module_start and module_stop, or 0 */
    uint32_t stop;
    uint32_t start_priority; /* from module_start_thread_parameter, or 0 */
    uint32_t start_stack_size;
    uint32_t start_attributes;
    uint32_t segment_count;
    uint32_t segment_addresses[PSP_MAX_SEGMENTS];
    uint32_t segment_sizes[PSP_MAX_SEGMENTS];
    uint32_t bss_size;
    uint32_t imports; /* its tables, in guest memory */
    uint32_t imports_end;
    uint32_t exports;
    uint32_t exports_end;
    uint32_t status; /* the module manager's to use */
} psp_module;

extern const psp_object_type psp_module_object;

bool psp_is_program(const uint8_t *head, size_t size);
bool psp_is_encrypted(const uint8_t *head, size_t size);
/* The error is RTR_ERROR_LIMIT when it does not fit. */
bool psp_module_load(psp_machine *psp, const uint8_t *bytes, size_t size, uint32_t partition, psp_placement placement,
                     psp_module **module, rtr_error *error);
void psp_module_unload(psp_machine *psp, psp_module *module);
psp_module *psp_module_at(psp_machine *psp, uint32_t address);
/* Starts a temporary thread at one of the module's functions. NULL when there is no memory for it. */
psp_thread *psp_module_run(psp_machine *psp, const psp_module *module, uint32_t function, const void *argument,
                           uint32_t size);

/* Reads the module's own special exports, and binds every module's imports afresh. */
bool psp_module_link(psp_machine *psp, psp_module *module, rtr_error *error);
void psp_modules_relink(psp_machine *psp);
/* The name of the library from which this stub imports, or NULL. */
const char *psp_import_library(psp_machine *psp, uint32_t stub);

#endif
