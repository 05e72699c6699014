/* The functions and source lines of a call stack. */
#ifndef RTR_REPLAY_DEBUG_SOURCE_H
#define RTR_REPLAY_DEBUG_SOURCE_H

#include "replay/debug/calls.h"

/* For a trace's console, with the symbols of its own build or another. They are borrowed, and may be NULL. */
rtr_source_map rtr_source_map_of(const rtr_trace *trace, const rtr_symbols *symbols);
rtr_source_map rtr_trace_source_map(const rtr_trace *trace);
/* As rtr_symbols_source. */
size_t rtr_level_source(rtr_source_map map, const rtr_level *level, rtr_source_line lines[RTR_MAX_INLINED]);
bool rtr_level_function_start(rtr_source_map map, const rtr_level *level, uint32_t *start);
/* The innermost level that has a line, or failing that a function; else NULL. Code that an interrupt came before has
 * nothing to do with the handler, and is never chosen. */
const rtr_level *rtr_backtrace_source(rtr_source_map map, const rtr_backtrace *backtrace, rtr_source_line *source);

#endif
