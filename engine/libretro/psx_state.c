#include "engine/libretro/psx_state.h"

#include "trace/base/reader.h"

#include <string.h>

enum { HEADER_SIZE = 32, SECTION_NAME_SIZE = 32 };

static const uint8_t *find_field(rtr_reader fields, const char *wanted, size_t wanted_size)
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

bool rtr_psx_state_find(const uint8_t *state, size_t state_size, const char *section, const char *field, size_t size,
                        size_t *offset, rtr_error *error)
{
    rtr_reader sections = rtr_reader_of(state, state_size);
    rtr_read_bytes(&sections, HEADER_SIZE);
    while (sections.left) {
        const char *name = (const char *)rtr_read_bytes(&sections, SECTION_NAME_SIZE);
        rtr_reader fields = rtr_read_section(&sections, rtr_read_le(&sections, sizeof(uint32_t)));
        if (sections.failed || strncmp(name, section, SECTION_NAME_SIZE) != 0)
            continue;
        const uint8_t *bytes = find_field(fields, field, size);
        if (bytes) {
            *offset = (size_t)(bytes - state);
            return true;
        }
    }
    return rtr_fail(error, RTR_ERROR_DAMAGED, "the PS1 core's savestate has no %s/%s of %zu bytes", section, field,
                    size);
}
