/* A savestate is one MessagePack map: "psp" (the version), "memory", "machine", "objects" by type, and "libraries"
 * by name. Memory comes first, so that it never moves from one keyframe to the next. */
#include "engine/psp/state.h"

#include "engine/psp/kernel/threads.h"

#include <inttypes.h>

enum { STATE_VERSION = 1, STATE_PARTS = 5 };

static const psp_field machine_fields[] = {
    PSP_NUMBER(psp_machine, machine.status),
    PSP_TEXT(psp_machine, machine.stop_reason),
    PSP_STRUCT(psp_machine, cpu.context, psp_context_fields),
    PSP_NUMBER(psp_machine, cpu.instructions),
    PSP_BOOL(psp_machine, cpu.interrupts_enabled),
    PSP_NUMBER(psp_machine, cycles),
    PSP_NUMBER(psp_machine, frame),
    PSP_NUMBER(psp_machine, sdk_version),
    PSP_NUMBER(psp_machine, next_uid),
    PSP_NUMBER(psp_machine, scheduler.current),
    PSP_NUMBER(psp_machine, scheduler.loaded),
    PSP_NUMBER(psp_machine, scheduler.next_turn),
    PSP_BOOL(psp_machine, scheduler.reschedule),
    PSP_BOOL(psp_machine, scheduler.dispatch_suspended),
    PSP_BOOL(psp_machine, scheduler.in_interrupt),
    {0},
};

static const psp_field object_fields[] = {
    PSP_NUMBER(psp_object, uid),
    PSP_NUMBER(psp_object, attributes),
    PSP_TEXT(psp_object, name),
    {0},
};

static void save_objects(const psp_machine *psp, msgpack_packer *packer)
{
    size_t count = 0;
    for (size_t i = 0; i < psp->object_lists.count; i++)
        count += psp->object_lists.items[i].objects.count != 0;
    msgpack_pack_map(packer, count);
    for (size_t i = 0; i < psp->object_lists.count; i++) {
        const psp_object_list *list = &psp->object_lists.items[i];
        if (!list->objects.count)
            continue;
        rtr_pack_text(packer, list->type->name);
        msgpack_pack_array(packer, list->objects.count);
        for (size_t j = 0; j < list->objects.count; j++) {
            msgpack_pack_array(packer, 2);
            psp_fields_save(object_fields, list->objects.items[j], packer);
            psp_fields_save(list->type->fields, list->objects.items[j], packer);
        }
    }
}

static bool has_state(const psp_library *library)
{
    return library->state_fields || library->save;
}

static void save_libraries(psp_machine *psp, msgpack_packer *packer)
{
    size_t count = 0;
    for (size_t i = 0; psp_libraries[i]; i++)
        count += has_state(psp_libraries[i]);
    msgpack_pack_map(packer, count);
    for (size_t i = 0; psp_libraries[i]; i++) {
        const psp_library *library = psp_libraries[i];
        if (!has_state(library))
            continue;
        rtr_pack_text(packer, library->name);
        msgpack_pack_array(packer, library->save ? 2 : 1);
        psp_fields_save(library->state_fields, psp->states[i], packer);
        if (library->save)
            library->save(psp, packer);
    }
}

bool psp_save_state(rtr_machine *machine, rtr_buffer *state, rtr_error *error)
{
    psp_machine *psp = (psp_machine *)machine;
    msgpack_packer packer = rtr_packer(state);
    msgpack_pack_map(&packer, STATE_PARTS);
    rtr_pack_text(&packer, "psp");
    msgpack_pack_uint64(&packer, STATE_VERSION);
    rtr_pack_text(&packer, "memory");
    psp_memory_await(psp->memory, PSP_VRAM_OFFSET, PSP_VRAM_SIZE);
    msgpack_pack_bin_with_body(&packer, psp->memory->bytes, sizeof psp->memory->bytes);
    rtr_pack_text(&packer, "machine");
    psp_fields_save(machine_fields, psp, &packer);
    rtr_pack_text(&packer, "objects");
    save_objects(psp, &packer);
    rtr_pack_text(&packer, "libraries");
    save_libraries(psp, &packer);
    return rtr_buffer_check(state, error);
}

static bool load_objects(psp_object_list *list, const msgpack_object *saved, rtr_error *error)
{
    const msgpack_object_array *items = rtr_unpack_array(saved);
    psp_objects_clear(list);
    if (saved && (!items || items->size > PSP_MAX_OBJECTS))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "expected a list of at most %d", PSP_MAX_OBJECTS);
    for (size_t i = 0; items && i < items->size; i++) {
        psp_object *object = calloc(1, list->type->size);
        if (!object || !RTR_ARRAY_PUSH(list->objects, object)) {
            free(object);
            return rtr_fail_memory(error);
        }
        if (!psp_fields_load(object_fields, object, rtr_unpack_item(&items->ptr[i], 0), error) ||
            !psp_fields_load(list->type->fields, object, rtr_unpack_item(&items->ptr[i], 1), error))
            return false;
        bool unique = object->uid != 0;
        for (size_t j = 0; j < i; j++)
            unique = unique && ((const psp_object *)list->objects.items[j])->uid != object->uid;
        if (!unique)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "uid %x is not one of its own", object->uid);
    }
    return true;
}

static bool load_kernel(psp_machine *psp, const msgpack_object *state, rtr_error *error)
{
    for (size_t i = 0; i < psp->object_lists.count; i++) {
        psp_object_list *list = &psp->object_lists.items[i];
        if (!load_objects(list, rtr_unpack_field(rtr_unpack_field(state, "objects"), list->type->name), error))
            return rtr_fail_in(error, "%s", list->type->name);
    }
    const msgpack_object *libraries = rtr_unpack_field(state, "libraries");
    for (size_t i = 0; psp_libraries[i]; i++) {
        const psp_library *library = psp_libraries[i];
        const msgpack_object *saved = rtr_unpack_item(rtr_unpack_field(libraries, library->name), 0);
        if (!psp_fields_load(library->state_fields, psp->states[i], saved, error))
            return rtr_fail_in(error, "%s", library->name);
    }
    for (size_t i = 0; psp_libraries[i]; i++) {
        const psp_library *library = psp_libraries[i];
        if (library->load && !library->load(psp, rtr_unpack_item(rtr_unpack_field(libraries, library->name), 1), error))
            return rtr_fail_in(error, "%s", library->name);
    }
    return true;
}

static bool load_map(psp_machine *psp, const msgpack_object *state, rtr_error *error)
{
    uint64_t version;
    if (!rtr_unpack_uint(rtr_unpack_field(state, "psp"), &version))
        return rtr_fail(error, RTR_ERROR_FOREIGN, "it is another machine's");
    if (version > STATE_VERSION)
        return rtr_fail(error, RTR_ERROR_VERSION, "its version is %" PRIu64 ", and this release reads up to %d",
                        version, STATE_VERSION);
    const msgpack_object_bin *memory = rtr_unpack_bin(rtr_unpack_field(state, "memory"));
    const msgpack_object *machine = rtr_unpack_field(state, "machine");
    if (!memory || memory->size != sizeof psp->memory->bytes || !machine)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "its memory or its registers are missing");
    psp_memory_await(psp->memory, PSP_VRAM_OFFSET, PSP_VRAM_SIZE);
    memcpy(psp->memory->bytes, memory->ptr, memory->size);
    psp_memory_touch(psp->memory, 0, PSP_MEMORY_SIZE);
    if (!psp_fields_load(machine_fields, psp, machine, error))
        return false;
    if (psp->machine.status > RTR_MACHINE_FAULTED)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "it is neither running nor stopped");
    /* Otherwise one frame could last for ever. */
    if (psp->cycles > RTR_MAX_TIME || psp->frame > psp->cycles / PSP_FRAME_CYCLES)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "its clock does not match its frame");
    return load_kernel(psp, state, error);
}

bool psp_load_state(rtr_machine *machine, const void *state, size_t size, rtr_error *error)
{
    msgpack_unpacked message;
    bool ok = rtr_unpack(state, size, &message, error);
    if (ok) {
        ok = load_map((psp_machine *)machine, &message.data, error);
        msgpack_unpacked_destroy(&message);
    }
    return ok || rtr_fail_in(error, "cannot load the PSP savestate");
}
