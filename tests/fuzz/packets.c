/* The target for what GDB sends. A line also counts as a packet's text, since mutations seldom keep a checksum. */
#include "replay/debug/gdb/packets.h"

#include "replay/debug/gdb/request.h"
#include "tests/fuzz/targets.h"

#include <stdlib.h>
#include <string.h>

static bool is_understood(const char *text)
{
    rtr_gdb_request request;
    rtr_gdb_parse(text, &request);
    return request.verb != RTR_GDB_UNKNOWN && request.verb != RTR_GDB_MALFORMED;
}

bool fuzz_packets(const uint8_t *bytes, size_t size)
{
    rtr_gdb_reader reader = {0};
    bool accepted = false;
    for (size_t i = 0; i < size; i++)
        if (rtr_gdb_read(&reader, bytes[i]) == RTR_GDB_PACKET)
            accepted |= is_understood(reader.text);
    char *lines = strndup((const char *)bytes, size);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));)
        accepted |= is_understood(line);
    free(lines);
    return accepted;
}
