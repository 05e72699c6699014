/* The registered libraries: their states, their object lists, and their functions by NID. */
#include "engine/psp/kernel/objects.h"
#include "engine/psp/library_list.h"
#include "trace/base/reader.h"

#include <assert.h>
#include <sha1.h>

#define DECLARE(name) extern const psp_library psp_##name##_library;
PSP_LIBRARIES(DECLARE)

#define LIST(name) &psp_##name##_library,
const psp_library *const psp_libraries[] = {PSP_LIBRARIES(LIST) NULL};

enum { LIBRARY_COUNT = RTR_COUNT(psp_libraries) - 1 };

typedef struct psp_binding {
    uint32_t nid;
    const psp_function *function;
} psp_binding;

void *psp_state(psp_machine *psp, const psp_library *library)
{
    size_t index = 0;
    while (psp_libraries[index] && psp_libraries[index] != library)
        index++;
    assert(index < LIBRARY_COUNT);
    return psp->states[index];
}

uint32_t psp_nid(const char *name)
{
    SHA1_CTX context;
    uint8_t digest[SHA1_DIGEST_LENGTH];
    SHA1Init(&context);
    SHA1Update(&context, (const uint8_t *)name, strlen(name));
    SHA1Final(digest, &context);
    return (uint32_t)rtr_load_le(digest, 4);
}

static int compare_bindings(const void *a, const void *b)
{
    uint32_t first = ((const psp_binding *)a)->nid;
    uint32_t second = ((const psp_binding *)b)->nid;
    return RTR_COMPARE(first, second);
}

const psp_function *psp_function_find(const psp_machine *psp, uint32_t nid)
{
    const psp_binding *found =
        bsearch(&(psp_binding){.nid = nid}, psp->bindings.items, psp->bindings.count, sizeof *found, compare_bindings);
    return found ? found->function : NULL;
}

static bool register_library(psp_machine *psp, size_t index)
{
    const psp_library *library = psp_libraries[index];
    for (const psp_function *function = library->functions; function && function->name; function++)
        if (!RTR_ARRAY_PUSH(psp->bindings,
                            (psp_binding){function->nid ? function->nid : psp_nid(function->name), function}))
            return false;
    for (const psp_object_type *const *type = library->object_types; type && *type; type++)
        if (!RTR_ARRAY_PUSH(psp->object_lists, (psp_object_list){.type = *type}))
            return false;
    psp->states[index] = calloc(1, RTR_MAX(library->state_size, 1));
    return psp->states[index];
}

static bool check_options(const rtr_machine_desc *desc, rtr_error *error)
{
    RTR_ARRAY(const char *) known = {0};
    bool ok = true;
    for (size_t i = 0; i < LIBRARY_COUNT; i++)
        for (const char *const *key = psp_libraries[i]->options; key && *key; key++)
            ok = ok && RTR_ARRAY_PUSH(known, *key);
    ok = ok && RTR_ARRAY_PUSH(known, NULL) ? rtr_machine_check_options(desc, known.items, error)
                                           : rtr_fail_memory(error);
    free(known.items);
    return ok;
}

bool psp_libraries_open(psp_machine *psp, const rtr_machine_desc *desc, rtr_error *error)
{
    psp->states = calloc(LIBRARY_COUNT, sizeof *psp->states);
    for (size_t i = 0; i < LIBRARY_COUNT; i++)
        if (!psp->states || !register_library(psp, i))
            return rtr_fail_memory(error);
    qsort(psp->bindings.items, psp->bindings.count, sizeof(psp_binding), compare_bindings);
    for (size_t i = 1; i < psp->bindings.count; i++)
        if (psp->bindings.items[i].nid == psp->bindings.items[i - 1].nid)
            return rtr_fail(error, RTR_ERROR_INVALID, "two libraries define %s", psp->bindings.items[i].function->name);
    if (!check_options(desc, error))
        return false;
    for (size_t i = 0; i < LIBRARY_COUNT; i++)
        if (psp_libraries[i]->open && !psp_libraries[i]->open(psp, desc, error))
            return false;
    return true;
}

void psp_libraries_close(psp_machine *psp)
{
    for (size_t i = LIBRARY_COUNT; psp->states && i-- > 0;) {
        if (!psp->states[i])
            continue;
        if (psp_libraries[i]->close)
            psp_libraries[i]->close(psp);
        psp_fields_free(psp_libraries[i]->state_fields, psp->states[i]);
        free(psp->states[i]);
    }
    for (size_t i = 0; i < psp->object_lists.count; i++)
        psp_objects_clear(&psp->object_lists.items[i]);
    free(psp->states);
    free(psp->object_lists.items);
    free(psp->bindings.items);
}
