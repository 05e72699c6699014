/* The two ways to write a value in memory, apart from a plain ADDR[:SIZE].
 *
 *     [[0x1234]+8]+0x10:u16      pointers as the game follows them, by bus address
 *     I:0xW1234_b0xH10           RetroAchievements' notation, read as an achievement reads it */
#ifndef RTR_TRACE_QUERY_NOTATION_H
#define RTR_TRACE_QUERY_NOTATION_H

#include "trace/query/value.h"

/* Whether the text is meant as RetroAchievements' notation. A plain 0x1234 is not. */
bool rtr_notation_is_achievement(const char *text);
/* These fill in the value's address, size and pointers. */
bool rtr_notation_parse_achievement(const char *text, rtr_value *value, rtr_error *error);
bool rtr_notation_parse_brackets(const rtr_trace *trace, const char *text, rtr_value *value, rtr_error *error);

/* Appends one operand, such as b0xH0010. False, with nothing appended, for a size that achievements lack. */
bool rtr_notation_put_operand(rtr_buffer *text, rtr_value_size size, uint32_t address);

#endif
