/* The columns and addresses that a diff keeps or leaves out. */
#include "trace/base/patterns.h"
#include "trace/compare/diff_walk.h"
#include "trace/query/names.h"
#include "trace/read/absence.h"
#include "trace/read/bus_history.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool rtr_diff_selection_add(rtr_diff_selection *selection, char *list, rtr_error *error)
{
    for (char *word; (word = strsep(&list, ","));)
        if (!RTR_ARRAY_PUSH(selection->words, word))
            return rtr_fail_memory(error);
    return true;
}

void rtr_diff_selection_free(rtr_diff_selection *selection)
{
    free(selection->words.items);
    free(selection->ranges.items);
}

static bool names(const char *pattern, const char *name)
{
    char checked[RTR_MAX_NAME + 1];
    if (strcmp(pattern, name) == 0 || rtr_matches(pattern, name, 0))
        return true;
    return rtr_diff_checked_name(name, checked) && rtr_matches(pattern, checked, 0);
}

bool rtr_diff_selection_names(const rtr_diff_selection *selection, const char *name)
{
    for (size_t i = 0; i < selection->words.count; i++)
        if (names(selection->words.items[i], name))
            return true;
    return false;
}

bool rtr_diff_selection_meets(const rtr_diff_selection *selection, uint32_t address, uint32_t size)
{
    for (const rtr_range *range = selection->ranges.items; range != RTR_ARRAY_END(selection->ranges); range++)
        if (address - range->address < range->size || range->address - address < size)
            return true;
    return false;
}

bool rtr_diff_selects(const rtr_diff_desc *desc, const char *column_name)
{
    return (!desc->only.words.count || rtr_diff_selection_names(&desc->only, column_name)) &&
           !rtr_diff_selection_names(&desc->ignored, column_name);
}

bool rtr_diff_selects_byte(const rtr_diff_desc *desc, bool named, uint32_t address)
{
    return (named || rtr_diff_selection_meets(&desc->only, address, 1)) &&
           !rtr_diff_selection_meets(&desc->ignored, address, 1);
}

static bool names_a_column(const rtr_trace *trace, const char *pattern)
{
    for (size_t i = 0; i < trace->header.columns.count; i++)
        if (names(pattern, trace->header.columns.items[i].name))
            return true;
    return false;
}

static bool has_any_of(const rtr_trace *trace, rtr_range range)
{
    const rtr_extent *extent = rtr_trace_extent_from(trace, range.address);
    return rtr_trace_has_bus(trace) || (extent && extent->address < (uint64_t)range.address + range.size);
}

bool rtr_diff_resolve(rtr_comparison *comparison, rtr_diff_selection *selection)
{
    const rtr_trace *a = comparison->traces[0];
    const rtr_trace *b = comparison->traces[1];
    for (size_t i = 0; i < selection->words.count; i++) {
        const char *word = selection->words.items[i];
        if (names_a_column(a, word) || names_a_column(b, word))
            continue;
        if (rtr_is_name(word) && !strpbrk(word, "*?")) {
            bool is_kept = selection == &comparison->desc->only;
            if (is_kept ? !rtr_diff_keep_name(comparison, word) : !rtr_diff_ignore_name(comparison, word, selection))
                return false;
            continue;
        }
        if (!isdigit((unsigned char)*word) && *word != '$')
            return rtr_fail(comparison->error, RTR_ERROR_NOT_FOUND, "neither trace has a column '%s'", word);
        rtr_range range;
        if (!rtr_range_parse(a, word, &range, comparison->error))
            return false;
        if (!has_any_of(a, range) && !has_any_of(b, range) &&
            !rtr_diff_selection_meets(&comparison->desc->only, range.address, range.size))
            return rtr_fail(comparison->error, RTR_ERROR_NOT_FOUND, "neither trace has any memory at %s%s", word,
                            rtr_trace_absence(a, range.address).text);
        if (!RTR_ARRAY_PUSH(selection->ranges, range))
            return rtr_fail_memory(comparison->error);
    }
    return true;
}
