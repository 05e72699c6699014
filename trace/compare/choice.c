#include "trace/compare/choice.h"

#include "trace/query/names.h"

#include <stdlib.h>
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

static bool may_have_names(const rtr_diff_selection *selection, const rtr_trace *trace)
{
    rtr_column column;
    for (size_t i = 0; i < selection->words.count; i++)
        if (rtr_is_name(selection->words.items[i]) && !rtr_trace_find_column(trace, selection->words.items[i], &column))
            return true;
    return false;
}

bool rtr_choice_may_have_names(const rtr_choice *choice, const rtr_trace *trace)
{
    return may_have_names(&choice->desc.only, trace) || may_have_names(&choice->desc.ignored, trace);
}

bool rtr_choice_resolve(rtr_choice *choice, rtr_trace *trace, rtr_trace *other, rtr_error *error)
{
    rtr_diff diff = {.traces = {trace, other}};
    rtr_comparison comparison = {{trace, other}, &choice->desc, .diff = &diff, .error = error};
    bool ok = rtr_diff_resolve(&comparison, &choice->desc.only) && rtr_diff_resolve(&comparison, &choice->desc.ignored);
    if (ok && diff.gaps.count)
        ok = rtr_fail(error, RTR_ERROR_UNRECORDED,
                      "cannot tell: a chosen variable has another size in the other build; name its parts");
    for (size_t i = 0; ok && i < comparison.variables.count; i++)
        ok = RTR_ARRAY_PUSH(choice->variables, comparison.variables.items[i]) || rtr_fail_memory(error);
    free(comparison.variables.items);
    rtr_diff_free(&diff);
    return ok;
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
    free(choice->variables.items);
}
