#include "trace/codec/state.h"

#include "trace/model/names.h"

#include <string.h>

enum { HASH_SIZE = 8, SWAP_BITS = 2, SWAP_MASK = 3 };

bool rtr_name_is_of_states(const char *column_name)
{
    return strcmp(column_name, RTR_NAME_KEYFRAME) == 0 || strcmp(column_name, RTR_NAME_LOAD) == 0;
}

/* Equal states can have unequal plans, so they must not be among what is compared. */
bool rtr_column_holds_states(const rtr_column_info *column)
{
    return column->flags == RTR_COLUMN_ASIDE && rtr_name_is_of_states(column->name);
}

void rtr_state_plan_encode(const rtr_state_plan *plan, rtr_buffer *out)
{
    rtr_buffer_put_le(out, plan->hash, HASH_SIZE);
    rtr_buffer_put_varint(out, plan->parts.count);
    uint32_t end = 0;
    for (size_t i = 0; i < plan->parts.count; i++) {
        rtr_state_part part = plan->parts.items[i];
        bool is_zeros = part.column == RTR_STATE_ZEROS;
        rtr_buffer_put_varint(out, part.place - end);
        rtr_buffer_put_varint(out, part.size);
        rtr_buffer_put_varint(out, is_zeros ? 0 : (part.column + 1) << SWAP_BITS | part.swap);
        if (!is_zeros)
            rtr_buffer_put_varint(out, part.offset);
        end = part.place + part.size;
    }
}

static bool decode_source(rtr_reader *reader, const rtr_header *header, rtr_state_part *part)
{
    uint64_t source = rtr_read_varint(reader);
    part->column = RTR_STATE_ZEROS;
    if (!source)
        return true;
    uint64_t column = (source >> SWAP_BITS) - 1;
    uint64_t offset = rtr_read_varint(reader);
    part->swap = source & SWAP_MASK;
    if (column >= header->columns.count)
        return false;
    uint32_t usable = header->columns.items[column].size & ~(part->swap ? (uint32_t)SWAP_MASK : 0);
    part->column = (rtr_column)column;
    part->offset = (uint32_t)offset;
    return offset <= usable && part->size <= usable - offset;
}

static bool malformed(rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_DAMAGED, "the plan of a savestate is malformed");
}

bool rtr_state_plan_decode(rtr_reader *reader, const rtr_header *header, size_t size, rtr_state_plan *plan,
                           rtr_error *error)
{
    plan->hash = rtr_read_le(reader, HASH_SIZE);
    plan->parts.count = 0;
    plan->rest_size = size;
    size_t end = 0;
    for (uint64_t left = rtr_read_varint(reader); left; left--) {
        uint64_t gap = rtr_read_varint(reader);
        uint64_t length = rtr_read_varint(reader);
        if (!length || gap > size - end || length > size - end - gap)
            return malformed(error);
        rtr_state_part part = {.place = (uint32_t)(end + gap), .size = (uint32_t)length};
        if (!decode_source(reader, header, &part))
            return malformed(error);
        if (!RTR_ARRAY_PUSH(plan->parts, part))
            return rtr_fail_memory(error);
        end = (size_t)part.place + part.size;
        plan->rest_size -= part.size;
    }
    return !reader->failed || malformed(error);
}
