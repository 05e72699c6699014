/* Any event as words for a person. */
#ifndef RTR_TRACE_QUERY_EVENT_TEXT_H
#define RTR_TRACE_QUERY_EVENT_TEXT_H

#include "trace/base/buffer.h"

#include <retrace/trace.h>

/* Replaces the buffer's contents with UTF-8, which has a NUL after it. Text comes as it is, control characters and all;
 * savestates and pictures are named; other bytes come as numbers. Past `limit` bytes it ends in "...". */
bool rtr_event_text(const char *column_name, rtr_cursor *at_event, size_t limit, rtr_buffer *text, rtr_error *error);

#endif
