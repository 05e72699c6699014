#include "trace/write/group_log.h"

#include "trace/codec/memory.h"

#include <stdlib.h>

void rtr_group_log_pass(rtr_group_log_reader *reader, uint32_t frame, uint8_t *group)
{
    while (rtr_group_log_frame(reader) <= frame)
        rtr_group_log_apply(reader, group);
}

void rtr_group_log_encode_lists(rtr_group_log_reader reader, uint32_t first_frame, rtr_range part, uint8_t *group,
                                rtr_buffer *out)
{
    rtr_group_log_pass(&reader, first_frame, group);
    uint8_t start[RTR_MAX_GROUP];
    uint8_t listed[RTR_MAX_GROUP];
    memcpy(start, group + part.address, part.size);
    memcpy(listed, start, part.size);
    /* Each change takes at least a byte of the log. */
    rtr_byte_change *changes = malloc(((size_t)(reader.end - reader.next) + 1) * sizeof *changes);
    if (!changes) {
        out->failed = true;
        return;
    }
    size_t count = 0;
    while (reader.next != reader.end) {
        rtr_line_change change = rtr_group_log_apply(&reader, group);
        uint32_t base = change.line * (uint32_t)RTR_LINE - part.address;
        for (uint32_t mask = base < part.size ? change.mask : 0; mask; mask &= mask - 1) {
            uint32_t offset = base + (uint32_t)__builtin_ctz(mask);
            uint8_t value = group[part.address + offset];
            changes[count] = rtr_byte_change_of(offset, change.frame - first_frame, value);
            count += value != listed[offset];
            listed[offset] = value;
        }
    }
    rtr_memory_encode(start, part.size, changes, count, out);
    free(changes);
}
