#include "replay/debug/gdb/packets.h"

#include <stdlib.h>
#include <string.h>

enum { CONTROL_C = 3, ESCAPE = '}', ESCAPE_FLIP = 0x20 };

static rtr_gdb_event read_checksum(rtr_gdb_reader *reader, uint8_t byte)
{
    if (!reader->checksum[0]) {
        reader->checksum[0] = byte ? (char)byte : '?';
        return RTR_GDB_NOTHING;
    }
    reader->checksum[1] = (char)byte;
    reader->state = RTR_GDB_BETWEEN;
    char *end;
    if (strtoul(reader->checksum, &end, 16) != reader->sum || *end || reader->size > RTR_GDB_PACKET_SIZE)
        return RTR_GDB_GARBLED;
    reader->text[reader->size] = '\0';
    return RTR_GDB_PACKET;
}

rtr_gdb_event rtr_gdb_read(rtr_gdb_reader *reader, uint8_t byte)
{
    if (byte == '$') {
        reader->state = RTR_GDB_IN_TEXT;
        reader->size = reader->sum = 0;
        reader->checksum[0] = '\0';
        return RTR_GDB_NOTHING;
    }
    if (reader->state == RTR_GDB_IN_CHECKSUM)
        return read_checksum(reader, byte);
    if (reader->state == RTR_GDB_BETWEEN) {
        if (byte == CONTROL_C)
            return RTR_GDB_INTERRUPT;
        return byte == '-' ? RTR_GDB_RESEND : RTR_GDB_NOTHING;
    }
    if (byte == '#') {
        reader->state = RTR_GDB_IN_CHECKSUM;
        return RTR_GDB_NOTHING;
    }
    if (reader->size < RTR_GDB_PACKET_SIZE)
        reader->text[reader->size] = (char)byte;
    reader->size++;
    reader->sum += byte;
    return RTR_GDB_NOTHING;
}

void rtr_gdb_frame(rtr_buffer *packet, const rtr_buffer *text)
{
    uint8_t sum = 0;
    rtr_buffer_put_byte(packet, '$');
    for (size_t i = 0; i < text->size; i++) {
        uint8_t byte = text->data[i];
        if (byte && strchr("$#}*", byte)) {
            rtr_buffer_put_byte(packet, ESCAPE);
            sum += ESCAPE;
            byte ^= ESCAPE_FLIP;
        }
        rtr_buffer_put_byte(packet, byte);
        sum += byte;
    }
    rtr_buffer_printf(packet, "#%02x", sum);
}

void rtr_gdb_put_hex(rtr_buffer *text, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        rtr_buffer_printf(text, "%02x", ((const uint8_t *)bytes)[i]);
}
