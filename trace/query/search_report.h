/* A search as `retrace search` and the viewer take it and give it. */
#ifndef RTR_TRACE_QUERY_SEARCH_REPORT_H
#define RTR_TRACE_QUERY_SEARCH_REPORT_H

#include "trace/query/search.h"

/* A value's size, or "nibble" or "bit" for each one of a byte. */
bool rtr_search_parse_size(rtr_search_desc *desc, const char *text, rtr_error *error);
rtr_value rtr_search_match_value(const rtr_search_desc *desc, rtr_search_match match);
/* The listed matches, each with its values on the frames that the conditions name. NULL after a failure. */
bool rtr_search_json(rtr_trace *trace, const rtr_search_desc *desc, const rtr_search_result *result, bool hex,
                     json_t **report, rtr_error *error);

#endif
