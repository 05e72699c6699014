/* How leaderboards and rich presence show a number. */
#ifndef RTR_CHEEVOS_FORMAT_H
#define RTR_CHEEVOS_FORMAT_H

#include "cheevos/number.h"
#include "trace/base/buffer.h"

typedef struct rtr_value_format rtr_value_format;

/* By a name such as "FRAMES". Any unknown name is VALUE, as in the clients. */
const rtr_value_format *rtr_value_format_named(const char *name);
/* By a built-in macro such as "Number"; NULL when there is none. */
const rtr_value_format *rtr_value_format_of_macro(const char *macro);
/* An integer is signed where the format has a sign. Leaves a NUL after the text. */
void rtr_value_format_put(const rtr_value_format *format, rtr_number number, rtr_buffer *text);
void rtr_value_format_put_signed(const rtr_value_format *format, int32_t value, rtr_buffer *text);

#endif
