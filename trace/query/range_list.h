/* Choosing some of a trace's memory. The results are tidy, and hold recorded bytes alone, at the addresses that the
 * trace lists. */
#ifndef RTR_TRACE_QUERY_RANGE_LIST_H
#define RTR_TRACE_QUERY_RANGE_LIST_H

#include "trace/read/inspect.h"

/* Adds the bytes that these addresses lead to. */
bool rtr_trace_add_recorded(const rtr_trace *trace, rtr_space space, const rtr_ranges *addresses, rtr_ranges *chosen,
                            rtr_error *error);
/* Adds those of "RANGE,RANGE...". A range with no recorded byte is refused, since it is most likely mistyped. */
bool rtr_range_list_parse(const rtr_trace *trace, const char *list, rtr_ranges *chosen, rtr_error *error);

#endif
