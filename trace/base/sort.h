/* Sorting by a comparison that needs more than the two items. Each C library has a qsort_r or qsort_s of its own. */
#ifndef RTR_TRACE_BASE_SORT_H
#define RTR_TRACE_BASE_SORT_H

#include <stddef.h>

typedef int rtr_comparison(const void *a, const void *b, void *context);

/* Equal items end in any order. The comparison may not itself sort. */
void rtr_sort_with(void *items, size_t count, size_t item_size, rtr_comparison *compare, void *context);

#endif
