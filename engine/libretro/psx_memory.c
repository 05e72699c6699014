#include "engine/libretro/psx_memory.h"

#include "engine/libretro/psx_mips.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = 32, SECTION_NAME_SIZE = 32, MARK_SIZE = 32 };
/* How far into an object the mark is looked for. The scratchpad follows the CPU's registers and its 8 KiB cache. */
enum { OBJECT_REACH = 16 << 10 };

typedef struct span {
    const uint8_t *begin;
    size_t size;
} span;

static const uint8_t *find_in_section(rtr_reader fields, const char *wanted, size_t wanted_size)
{
    while (fields.left) {
        size_t name_size = rtr_read_byte(&fields);
        const uint8_t *name = rtr_read_bytes(&fields, name_size);
        uint64_t size = rtr_read_le(&fields, sizeof(uint32_t));
        const uint8_t *bytes = rtr_read_bytes(&fields, size);
        if (!fields.failed && size == wanted_size && name_size == strlen(wanted) &&
            memcmp(name, wanted, name_size) == 0)
            return bytes;
    }
    return NULL;
}

static const uint8_t *find_in_state(span state, rtr_psx_field field, size_t size)
{
    rtr_reader sections = rtr_reader_of(state.begin, state.size);
    rtr_read_bytes(&sections, HEADER_SIZE);
    while (sections.left) {
        const char *name = (const char *)rtr_read_bytes(&sections, SECTION_NAME_SIZE);
        rtr_reader fields = rtr_read_section(&sections, rtr_read_le(&sections, sizeof(uint32_t)));
        if (!sections.failed && strncmp(name, field.section, SECTION_NAME_SIZE) == 0)
            return find_in_section(fields, field.name, size);
    }
    return NULL;
}

static bool holds(span area, uintptr_t address)
{
    return address - (uintptr_t)area.begin < area.size;
}

/* Any word may be a pointer. */
static const uint8_t *find_behind_pointers(span variables, span state, const uint8_t *mark)
{
    uint8_t object[OBJECT_REACH];
    const uint8_t *found = NULL;
    for (size_t offset = 0; !found && offset + sizeof found <= variables.size; offset += sizeof found) {
        const uint8_t *pointer;
        memcpy(&pointer, variables.begin + offset, sizeof pointer);
        if (!pointer || (uintptr_t)pointer % sizeof pointer || holds(variables, (uintptr_t)pointer))
            continue;
        const uint8_t *inside = memmem(object, rtr_memory_try_read(pointer, object, sizeof object), mark, MARK_SIZE);
        if (inside && !holds(state, (uintptr_t)(pointer + (inside - object))))
            found = pointer + (inside - object);
    }
    return found;
}

static const uint8_t *find_mark(const rtr_core *core, span state, const uint8_t *mark)
{
    span variables;
    if (!rtr_library_variables(core->library, &variables.begin, &variables.size))
        return NULL;
    const uint8_t *found = memmem(variables.begin, variables.size, mark, MARK_SIZE);
    return found ? found : find_behind_pointers(variables, state, mark);
}

/* The core may have patched a word of it, far from either end. */
uint8_t *rtr_psx_memory_find_rom(const rtr_core *core, const uint8_t *rom)
{
    const uint8_t *found = find_mark(core, (span){rom, PSX_ROM_SIZE}, rom);
    uint8_t end[OBJECT_REACH];
    const size_t end_at = PSX_ROM_SIZE - sizeof end;
    if (!found || rtr_memory_try_read(found + end_at, end, sizeof end) != sizeof end)
        return NULL;
    return memcmp(end, rom + end_at, sizeof end) == 0 ? rtr_psx_writable(found) : NULL;
}

/* Doing it twice undoes it. The pattern is made in place, so that no other copy of it can be found. */
static void toggle_mark(uint8_t *bytes)
{
    for (unsigned i = 0; i < MARK_SIZE; i++)
        bytes[i] ^= (uint8_t)(0x5b + 0x9d * i * i + i);
}

static const uint8_t *find_live(const rtr_core *core, span state, uint8_t *saved, size_t size)
{
    toggle_mark(saved);
    const uint8_t *live = core->unserialize(state.begin, state.size) ? find_mark(core, state, saved) : NULL;
    toggle_mark(saved);
    bool follows_the_state = core->unserialize(state.begin, state.size) && live && memcmp(live, saved, size) == 0;
    return follows_the_state ? live : NULL;
}

bool rtr_psx_memory_find(const rtr_core *core, rtr_psx_field field, size_t size, const uint8_t **memory,
                         rtr_error *error)
{
    size_t state_size = core->serialize_size();
    uint8_t *bytes = malloc(state_size);
    if (!bytes)
        return rtr_fail_memory(error);
    span state = {bytes, state_size};
    const uint8_t *saved = core->serialize(bytes, state_size) ? find_in_state(state, field, size) : NULL;
    *memory = saved ? find_live(core, state, bytes + (saved - bytes), size) : NULL;
    free(bytes);
    return *memory || rtr_fail(error, RTR_ERROR_UNSUPPORTED, "cannot find the PS1's %s in this build of the core %s",
                               field.name, core->name);
}
