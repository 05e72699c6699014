#include "trace/compare/choice.h"

#include "trace/compare/diff_walk.h"

#include <string.h>

static bool add_list(rtr_choice *choice, rtr_diff_selection *selection, const char *list, rtr_error *error)
{
    if (!list)
        return true;
    char *copy = strdup(list);
    return rtr_words_add(&choice->texts, copy, error) && rtr_diff_selection_add(selection, copy, error);
}

bool rtr_choice_parse(rtr_choice *choice, rtr_choice_lists lists, rtr_error *error)
{
    return add_list(choice, &choice->desc.only, lists.only, error) &&
           add_list(choice, &choice->desc.ignored, lists.ignored, error);
}

bool rtr_choice_resolve(rtr_choice *choice, rtr_trace *trace, rtr_error *error)
{
    rtr_comparison comparison = {{trace, trace}, &choice->desc, .error = error};
    return rtr_diff_resolve(&comparison, &choice->desc.only) && rtr_diff_resolve(&comparison, &choice->desc.ignored);
}

static uint64_t next_edge(const rtr_diff_selection *selection, uint64_t address)
{
    uint64_t next = UINT64_MAX;
    for (const rtr_range *range = selection->ranges.items; range != RTR_ARRAY_END(selection->ranges); range++) {
        uint64_t edge = range->address > address ? range->address : (uint64_t)range->address + range->size;
        if (edge > address)
            next = RTR_MIN(next, edge);
    }
    return next;
}

uint64_t rtr_choice_next_edge(const rtr_choice *choice, uint64_t address)
{
    return RTR_MIN(next_edge(&choice->desc.only, address), next_edge(&choice->desc.ignored, address));
}

void rtr_choice_free(rtr_choice *choice)
{
    rtr_diff_selection_free(&choice->desc.only);
    rtr_diff_selection_free(&choice->desc.ignored);
    rtr_words_free(&choice->texts);
}
