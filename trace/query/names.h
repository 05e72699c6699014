/* A trace's symbols, which are read when they are first asked for. */
#ifndef RTR_TRACE_QUERY_NAMES_H
#define RTR_TRACE_QUERY_NAMES_H

#include "trace/query/value.h"
#include "trace/symbols/types.h"

/* Fails with RTR_ERROR_NOT_FOUND, saying where it looked, when there are none. The paths may be NULL. */
typedef bool rtr_symbols_finder(const rtr_trace *trace, const char *path, const char *content, rtr_symbols **symbols,
                                rtr_error *error);

/* Replaces any earlier choice. Most callers want rtr_trace_use_symbols, in replay/symbols.h. */
bool rtr_trace_set_symbols_finder(rtr_trace *trace, rtr_symbols_finder *find, const char *path, const char *content,
                                  rtr_warnings warnings, rtr_error *error);
/* They belong to the trace. RTR_ERROR_NOT_FOUND when it has none. */
bool rtr_trace_require_symbols(const rtr_trace *trace, const rtr_symbols **symbols, rtr_error *error);
/* For showing names: NULL when there are none. Symbols that were found but refused give one warning. */
const rtr_symbols *rtr_trace_symbols(const rtr_trace *trace);

/* Whether a variable in recorded memory has this name. */
bool rtr_trace_has_variable(const rtr_trace *trace, const char *name);

/* What holds the byte at any address of the trace, or NULL. */
const rtr_symbol *rtr_trace_symbol_at(const rtr_trace *trace, uint32_t address);
/* The name of so many bytes at any address of the trace, such as "enemies[2].x", or "" when they have none. */
const char *rtr_trace_name_at(const rtr_trace *trace, uint32_t address, uint32_t size, char text[RTR_NAME_TEXT]);

/* The same, or "first..last" for bytes of several variables. */
const char *rtr_trace_name_range(const rtr_trace *trace, rtr_range range, char text[RTR_NAME_TEXT]);
bool rtr_trace_has_pointer_at(const rtr_trace *trace, uint32_t address);

/* NAME[+OFFSET][:SIZE], where NAME may have members, elements and pointers. Sets the address, size and pointers. */
bool rtr_name_parse_value(const rtr_symbols *symbols, const char *text, rtr_value *value, rtr_error *error);
/* One place, in the first `length` bytes of the text: a number, or NAME[+OFFSET] with no pointer in it. The size is the
 * variable's, or else 1. */
bool rtr_place_parse(const rtr_trace *trace, const char *text, size_t length, rtr_range *place, rtr_error *error);

#endif
