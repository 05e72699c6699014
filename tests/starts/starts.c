#include "tests/starts/starts.h"

#include <stdlib.h>

uint8_t pattern_at(size_t offset)
{
    return (uint8_t)(offset * 7 + offset / 251 + 3);
}

rtr_buffer patterned_file(const char *name, size_t size)
{
    static rtr_buffer bytes;
    bytes.size = 0;
    cr_assert(rtr_buffer_room(&bytes, 2 * size + 4096));
    for (size_t i = 0; i < size; i++)
        rtr_buffer_put_byte(&bytes, pattern_at(i));
    scratch_file(name, bytes.data, bytes.size);
    return bytes;
}

const char *scratch_contents(const char *name, size_t *size)
{
    return file_contents(scratch_path(name), size);
}

void remove_scratch(const char *name)
{
    cr_assert_eq(remove(scratch_path(name)), 0, "%s", name);
}

long last_value(const char *trace, const char *address)
{
    return strtol(retrace_gives(0, "get", trace, address).out, NULL, 10);
}

long value_at(const char *trace, const char *frame, const char *address)
{
    return strtol(retrace_gives(0, "get", trace, "--at", frame, address).out, NULL, 10);
}
