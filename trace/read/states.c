/* Putting a savestate together again, from the memory at its frame and from pools. */
#include "trace/base/hash.h"
#include "trace/codec/state.h"
#include "trace/read/source.h"

#include <stdlib.h>
#include <string.h>

static bool read_swapped(rtr_trace *trace, uint64_t frame, rtr_state_part part, uint8_t *bytes, rtr_error *error)
{
    enum { UNIT = 4 };
    uint32_t begin = part.offset - part.offset % UNIT;
    uint32_t size = (part.offset + part.size + UNIT - 1) / UNIT * UNIT - begin;
    uint8_t *memory = malloc(size);
    if (!memory)
        return rtr_fail_memory(error);
    bool ok = rtr_trace_read_column(trace, part.column, frame, begin, memory, size, error);
    for (uint32_t i = 0; ok && i < part.size; i++)
        bytes[i] = memory[(part.offset - begin + i) ^ part.swap];
    free(memory);
    return ok;
}

static bool read_part(rtr_trace *trace, uint64_t frame, rtr_state_part part, uint8_t *bytes, rtr_error *error)
{
    if (part.column == RTR_STATE_ZEROS) {
        memset(bytes, 0, part.size);
        return true;
    }
    if (part.swap)
        return read_swapped(trace, frame, part, bytes, error);
    return rtr_trace_read_column(trace, part.column, frame, part.offset, bytes, part.size, error);
}

static bool assemble(rtr_trace *trace, rtr_event event, const rtr_state_plan *plan, const uint8_t *rest, uint8_t *state,
                     rtr_error *error)
{
    size_t done = 0;
    for (const rtr_state_part *part = plan->parts.items; part != RTR_ARRAY_END(plan->parts); part++) {
        memcpy(state + done, rest, part->place - done);
        rest += part->place - done;
        if (!read_part(trace, event.frame, *part, state + part->place, error))
            return false;
        done = (size_t)part->place + part->size;
    }
    memcpy(state + done, rest, event.size - done);
    return true;
}

bool rtr_trace_expand_state(rtr_trace *trace, rtr_column column, rtr_event event, const uint8_t *body,
                            rtr_buffer *state, rtr_error *error)
{
    const rtr_chunk place = {.column = column, .first = event.frame, .last = event.frame};
    rtr_reader reader = rtr_reader_of(body, event.plan_size);
    rtr_state_plan plan = {0};
    rtr_buffer rest = {0};
    state->size = 0;
    bool ok = rtr_state_plan_decode(&reader, &trace->header, event.size, &plan, error) ||
              rtr_trace_fail_in_chunk(trace, &place, error);
    ok = ok && rtr_trace_follow_recipe(trace, &place, reader, plan.rest_size, &rest, error);
    if (ok && !rtr_buffer_room(state, event.size))
        ok = rtr_fail_memory(error);
    ok = ok && assemble(trace, event, &plan, rest.data, state->data, error);
    if (ok && rtr_hash(state->data, event.size) != plan.hash) {
        rtr_fail(error, RTR_ERROR_DAMAGED, "damaged: the savestate does not match its hash");
        ok = rtr_trace_fail_in_chunk(trace, &place, error);
    }
    if (ok)
        state->size = event.size;
    free(plan.parts.items);
    rtr_buffer_free(&rest);
    return ok;
}
