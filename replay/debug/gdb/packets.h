/* The framing of GDB's remote protocol, as in the appendix of its manual: `$`, the text, `#` and a checksum. */
#ifndef RTR_REPLAY_DEBUG_GDB_PACKETS_H
#define RTR_REPLAY_DEBUG_GDB_PACKETS_H

#include "trace/base/buffer.h"

enum { RTR_GDB_PACKET_SIZE = 0x4000 };

typedef enum rtr_gdb_event {
    RTR_GDB_NOTHING,
    RTR_GDB_PACKET,
    RTR_GDB_GARBLED, /* a packet that is too long, or fails its checksum */
    RTR_GDB_INTERRUPT,
    RTR_GDB_RESEND,
} rtr_gdb_event;

/* The zero value is between packets. */
typedef struct rtr_gdb_reader {
    enum { RTR_GDB_BETWEEN, RTR_GDB_IN_TEXT, RTR_GDB_IN_CHECKSUM } state;
    char text[RTR_GDB_PACKET_SIZE + 1]; /* with a NUL after it, once it is whole */
    size_t size;                        /* may pass the limit */
    uint8_t sum;
    char checksum[3];
} rtr_gdb_reader;

rtr_gdb_event rtr_gdb_read(rtr_gdb_reader *reader, uint8_t byte);
/* Appends the text as a packet. */
void rtr_gdb_frame(rtr_buffer *packet, const rtr_buffer *text);
void rtr_gdb_put_hex(rtr_buffer *text, const void *bytes, size_t size);

#endif
