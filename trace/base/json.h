/* JSON documents, with errors that name the line and column. The caller releases the document. */
#ifndef RTR_TRACE_BASE_JSON_H
#define RTR_TRACE_BASE_JSON_H

#include "trace/base/buffer.h"

#include <jansson.h>

bool rtr_json_parse(const char *name, const void *text, size_t size, json_t **document, rtr_error *error);
bool rtr_json_read(const char *path, json_t **document, rtr_error *error);
/* Appends a document as a person's file has it: indented, with each number in the fewest digits that keep its value. */
bool rtr_json_put(const json_t *document, rtr_buffer *text, rtr_error *error);

/* A JSON string of any bytes, such as a path or a guest's text: what is not UTF-8 is escaped. */
json_t *rtr_json_text(const char *text, size_t size);
/* NULL gives null. */
json_t *rtr_json_string(const char *text);

#endif
