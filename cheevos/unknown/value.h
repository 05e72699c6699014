/* In a series of results, a value that rests on memory that the trace never recorded. It is negative, and carries the
 * address of one such byte and, for a state, the states that remain possible. */
#ifndef RTR_CHEEVOS_UNKNOWN_VALUE_H
#define RTR_CHEEVOS_UNKNOWN_VALUE_H

#include <retrace/cheevos.h>

/* A bit for each member of a small enumeration. */
typedef uint8_t rtr_options;

#define RTR_OPTION(member) ((rtr_options)(1u << (member)))

static inline bool rtr_is_one_option(rtr_options options)
{
    return (options & (options - 1)) == 0;
}

static inline int64_t rtr_unknown_value(uint32_t address, rtr_options states)
{
    return INT64_MIN + ((int64_t)address << 8 | states);
}

static inline bool rtr_is_unknown(int64_t value)
{
    return value < 0;
}

static inline uint32_t rtr_unknown_address(int64_t value)
{
    return (uint32_t)((uint64_t)value >> 8);
}

static inline bool rtr_may_be_state(int64_t value, rtr_state state)
{
    return rtr_is_unknown(value) ? (rtr_options)value & RTR_OPTION(state) : value == state;
}

static inline rtr_state rtr_state_of(int64_t value)
{
    return rtr_is_unknown(value) ? RTR_STATE_UNKNOWN : (rtr_state)value;
}

#endif
