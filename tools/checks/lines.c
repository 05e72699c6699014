#include "tools/checks/lines.h"

#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <string.h>

bool lines_read(rtr_trace *trace, uint64_t from, uint64_t to, rtr_buffer *output, rtr_error *error)
{
    rtr_column column;
    if (!rtr_trace_find_column(trace, RTR_NAME_STDOUT, &column))
        return rtr_fail(error, RTR_ERROR_UNRECORDED, "%s has no " RTR_NAME_STDOUT " column", rtr_trace_name(trace));
    return rtr_trace_join_events(trace, column, from, to, output, error);
}

guest_text lines_take(guest_text *rest)
{
    if (!rest->size)
        return (guest_text){0};
    const char *end = memchr(rest->start, '\n', rest->size);
    guest_text line = {rest->start, end ? (size_t)(end - rest->start) : rest->size};
    size_t taken = line.size + (end != NULL);
    *rest = (guest_text){rest->start + taken, rest->size - taken};
    while (line.size && line.start[line.size - 1] == '\r')
        line.size--;
    return line;
}

line_differences lines_compare(guest_text expected, guest_text actual)
{
    line_differences found = {0};
    for (size_t number = 1; expected.size || actual.size; number++) {
        guest_text wanted = lines_take(&expected);
        guest_text got = lines_take(&actual);
        if (wanted.start && got.start && wanted.size == got.size && memcmp(wanted.start, got.start, got.size) == 0)
            continue;
        if (!found.count++)
            found = (line_differences){1, number, wanted, got};
    }
    return found;
}
