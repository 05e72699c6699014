#include "trace/base/sort.h"

#include <stdlib.h>

static _Thread_local struct {
    rtr_comparison *compare;
    void *context;
} current;

static int compare_in_context(const void *a, const void *b)
{
    return current.compare(a, b, current.context);
}

void rtr_sort_with(void *items, size_t count, size_t item_size, rtr_comparison *compare, void *context)
{
    current.compare = compare;
    current.context = context;
    qsort(items, count, item_size, compare_in_context);
}
