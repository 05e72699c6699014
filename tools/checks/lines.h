/* A guest's text, which need not be UTF-8, held against what was expected. */
#ifndef RTR_TOOLS_CHECKS_LINES_H
#define RTR_TOOLS_CHECKS_LINES_H

#include "trace/base/buffer.h"

#include <retrace/trace.h>

typedef struct guest_text {
    const char *start; /* NULL for a line past the end */
    size_t size;
} guest_text;

typedef struct line_differences {
    size_t count;        /* compared by position */
    size_t first;        /* from 1 */
    guest_text expected; /* that line, without its end */
    guest_text actual;
} line_differences;

/* Appends what the guest printed on these frames. */
bool lines_read(rtr_trace *trace, uint64_t from, uint64_t to, rtr_buffer *output, rtr_error *error);
/* Lines are compared whichever way they end, since editors and version control change that. */
line_differences lines_compare(guest_text expected, guest_text actual);
/* Removes the first line from the text. */
guest_text lines_take(guest_text *rest);

#endif
