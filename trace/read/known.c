/* Which bytes a trace can answer for. */
#include "trace/read/source.h"

bool rtr_trace_knows(const rtr_trace *trace, uint32_t address, size_t size, uint32_t *unknown)
{
    if (trace->assumes_zero)
        return true;
    /* Nothing lies past the end of the address space. */
    uint64_t end = RTR_MIN((uint64_t)address + size, (uint64_t)UINT32_MAX + 1);
    for (uint64_t next = address; next < end;) {
        const rtr_extent *extent = rtr_trace_extent_from(trace, next);
        if (!extent || extent->address > next) {
            *unknown = (uint32_t)next;
            return false;
        }
        next = (uint64_t)extent->address + extent->size;
    }
    return true;
}

bool rtr_trace_require_memory(const rtr_trace *trace, uint32_t address, size_t size, rtr_error *error)
{
    uint32_t unknown;
    if (rtr_trace_knows(trace, address, size, &unknown))
        return true;
    return rtr_fail(error, RTR_ERROR_UNRECORDED, "%s: address 0x%04x was never recorded", trace->name, unknown);
}

void rtr_trace_assume_zero(rtr_trace *trace)
{
    trace->assumes_zero = true;
}
