#include "engine/psp/kernel/objects.h"

#include <assert.h>

/* Small numbers are never uids, since programs pass them by mistake; negative ones are errors. */
enum { FIRST_UID = 0x100, LAST_UID = INT32_MAX };

enum { MAX_STATUS_WORDS = 17 };

psp_object_list *psp_objects(psp_machine *psp, const psp_object_type *type)
{
    size_t index = 0;
    while (index < psp->object_lists.count && psp->object_lists.items[index].type != type)
        index++;
    assert(index < psp->object_lists.count);
    return &psp->object_lists.items[index];
}

void *psp_object_at(psp_machine *psp, const psp_object_type *type, size_t index)
{
    psp_object_list *list = psp_objects(psp, type);
    return index < list->objects.count ? list->objects.items[index] : NULL;
}

void *psp_object_find(psp_machine *psp, const psp_object_type *type, uint32_t uid)
{
    psp_object_list *list = psp_objects(psp, type);
    for (size_t i = uid ? list->objects.count : 0; i-- > 0;)
        if (((psp_object *)list->objects.items[i])->uid == uid)
            return list->objects.items[i];
    return NULL;
}

void *psp_object_create(psp_machine *psp, const psp_object_type *type, const char *name)
{
    psp_object_list *list = psp_objects(psp, type);
    if (list->objects.count >= PSP_MAX_OBJECTS)
        return NULL;
    do
        psp->next_uid = psp->next_uid < FIRST_UID || psp->next_uid >= LAST_UID ? FIRST_UID : psp->next_uid + 1;
    while (psp_object_find(psp, type, psp->next_uid));
    psp_object *object = calloc(1, type->size);
    if (!object || !RTR_ARRAY_PUSH(list->objects, object)) {
        free(object);
        psp_host_failure(psp, NULL);
        return NULL;
    }
    object->uid = psp->next_uid;
    if (name)
        memcpy(object->name, name, strnlen(name, sizeof object->name - 1));
    return object;
}

void psp_object_destroy(psp_machine *psp, const psp_object_type *type, void *object)
{
    psp_object_list *list = psp_objects(psp, type);
    void **items = list->objects.items;
    size_t index = 0;
    while (index < list->objects.count && items[index] != object)
        index++;
    assert(index < list->objects.count);
    memmove(&items[index], &items[index + 1], (--list->objects.count - index) * sizeof *items);
    psp_fields_free(type->fields, object);
    free(object);
}

void psp_objects_clear(psp_object_list *list)
{
    for (size_t i = 0; i < list->objects.count; i++) {
        psp_fields_free(list->type->fields, list->objects.items[i]);
        free(list->objects.items[i]);
    }
    free(list->objects.items);
    *list = (psp_object_list){.type = list->type};
}

uint32_t psp_check_creation(const char *name, uint32_t attributes, uint32_t allowed)
{
    if (!name)
        return PSP_ERROR_GENERIC;
    return attributes & ~allowed ? PSP_ERROR_ILLEGAL_ATTRIBUTE : 0;
}

void *psp_create_named(psp_machine *psp, const psp_object_type *type, uint32_t name, uint32_t attributes,
                       uint32_t allowed, uint32_t *result)
{
    *result = psp_check_creation(psp_text(psp, name), attributes, allowed);
    if (*result)
        return NULL;
    psp_object *object = psp_object_create(psp, type, psp_text(psp, name));
    *result = object ? object->uid : PSP_ERROR_NO_MEMORY;
    if (object)
        object->attributes = attributes;
    return object;
}

uint32_t psp_write_status(psp_machine *psp, uint32_t address, const psp_object *object, const void *words, size_t size)
{
    struct status {
        uint32_t size;
        char name[PSP_NAME_SIZE];
        uint32_t attributes;
        uint32_t words[MAX_STATUS_WORDS];
    } status = {.size = (uint32_t)(offsetof(struct status, words) + size), .attributes = object->attributes};
    assert(size <= sizeof status.words);
    memcpy(status.name, object->name, sizeof status.name);
    memcpy(status.words, words, size);
    psp_write_sized(psp, address, &status, status.size);
    return 0;
}
