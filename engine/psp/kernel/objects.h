/* Kernel objects: structs that begin with a psp_object, are found by uid, and are saved by their type's fields.
 * A library lists its types. An object stays at its address until it is destroyed or a state is loaded. */
#ifndef RTR_ENGINE_PSP_KERNEL_OBJECTS_H
#define RTR_ENGINE_PSP_KERNEL_OBJECTS_H

#include "engine/psp/psp.h"

enum { PSP_NAME_SIZE = 32, PSP_MAX_OBJECTS = 8192 /* of one type */ };

/* Of objects that threads wait for: serve the best priority first, not the first comer. */
/* The attributes that each kind of object accepts are from the `create` tests of pspautotests' threads/. All accept the
 * low byte, which does nothing. */
enum {
    PSP_ATTRIBUTES_IGNORED = 0xff,
    PSP_ATTRIBUTE_PRIORITY = 0x100,
    PSP_ATTRIBUTES_COMMON = PSP_ATTRIBUTES_IGNORED | PSP_ATTRIBUTE_PRIORITY
};

enum psp_id_type {
    PSP_ID_THREAD = 1,
    PSP_ID_SEMAPHORE,
    PSP_ID_EVENT_FLAG,
    PSP_ID_MAILBOX,
    PSP_ID_VARIABLE_POOL,
    PSP_ID_FIXED_POOL,
    PSP_ID_PIPE,
    PSP_ID_CALLBACK,
    PSP_ID_THREAD_EVENT_HANDLER,
    PSP_ID_ALARM,
    PSP_ID_VTIMER,
    PSP_ID_MUTEX,
    PSP_ID_LIGHT_MUTEX,
    PSP_ID_TLS_POOL,
};

typedef struct psp_object {
    uint32_t uid;
    uint32_t attributes;
    char name[PSP_NAME_SIZE];
} psp_object;

struct psp_object_type {
    const char *name;
    size_t size;
    const psp_field *fields; /* those after the psp_object */
    uint32_t id_type;        /* a psp_id_type, or 0 */
};

/* In the order of creation. */
typedef struct psp_object_list {
    const psp_object_type *type;
    RTR_ARRAY(void *) objects;
} psp_object_list;

/* Zeroed but for its uid and name, which may be NULL. Gives NULL when there are too many. */
void *psp_object_create(psp_machine *psp, const psp_object_type *type, const char *name);
void psp_object_destroy(psp_machine *psp, const psp_object_type *type, void *object);
void *psp_object_find(psp_machine *psp, const psp_object_type *type, uint32_t uid);
/* NULL past the last: `for (size_t i = 0; (thing = psp_object_at(psp, &type, i)); i++)`. */
void *psp_object_at(psp_machine *psp, const psp_object_type *type, size_t index);
psp_object_list *psp_objects(psp_machine *psp, const psp_object_type *type);
void psp_objects_clear(psp_object_list *list);

/* A sceKernelCreate... call for a guest's name and attributes. Gives NULL or the object, and its uid or the error. */
void *psp_create_named(psp_machine *psp, const psp_object_type *type, uint32_t name, uint32_t attributes,
                       uint32_t allowed, uint32_t *result);
/* The checks that every sceKernelCreate... call begins with. Gives 0 or the error. */
uint32_t psp_check_creation(const char *name, uint32_t attributes, uint32_t allowed);

/* Answers a sceKernelRefer...Status call with a size, the object's name and attributes, and these words. Gives 0. */
uint32_t psp_write_status(psp_machine *psp, uint32_t address, const psp_object *object, const void *words, size_t size);
#define PSP_WRITE_STATUS(psp, address, object, ...) \
    psp_write_status(psp, address, object, (const uint32_t[]){__VA_ARGS__}, sizeof(const uint32_t[]){__VA_ARGS__})

#endif
