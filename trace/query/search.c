#include "trace/query/search.h"

#include "trace/base/reader.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 16384 };

typedef struct filter {
    rtr_behaviour behaviour;
    uint64_t frames[2];
    bool has_number;
    rtr_scalar number;
} filter;

typedef struct search {
    rtr_trace *trace;
    const rtr_search_desc *desc;
    filter filters[RTR_MAX_SEARCH_CONDITIONS];
    rtr_search_result *result;
    bool has_searched;
} search;

static void add_frame(rtr_search_result *result, uint64_t frame)
{
    size_t place = 0;
    while (place < result->frame_count && result->frames[place] < frame)
        place++;
    if (place < result->frame_count && result->frames[place] == frame)
        return;
    memmove(result->frames + place + 1, result->frames + place, (result->frame_count++ - place) * sizeof frame);
    result->frames[place] = frame;
}

/* Cuts the text up. */
static bool parse_filter(const search *work, char *text, filter *rule, rtr_error *error)
{
    bool is_equals = rule->behaviour == RTR_SEARCH_EQUALS;
    char *equals = is_equals || rule->behaviour <= RTR_SEARCH_FELL ? strrchr(text, '=') : NULL;
    char *dots = is_equals ? NULL : strstr(text, "..");
    rule->has_number = equals && rtr_scalar_parse(equals + 1, work->desc->size, &rule->number);
    if (is_equals && !rule->has_number)
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s' is not WHEN=N, such as 200=3", text);
    if (!is_equals && !dots)
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s' is not A..B, such as 100..200", text);
    if (is_equals && !rtr_scalar_fits(rule->number, work->desc->size))
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s': no value of this size can be %s", text, equals + 1);
    if (rule->has_number)
        *equals = 0;
    if (dots)
        *dots = 0;
    return rtr_trace_resolve(work->trace, text, &rule->frames[0], error) &&
           rtr_trace_resolve(work->trace, dots ? dots + 2 : text, &rule->frames[1], error);
}

static bool parse_filters(search *work, rtr_error *error)
{
    for (size_t i = 0; i < work->desc->condition_count; i++) {
        filter *rule = &work->filters[i];
        rule->behaviour = work->desc->conditions[i].behaviour;
        char *text = strdup(work->desc->conditions[i].text);
        bool ok = text ? parse_filter(work, text, rule, error) : rtr_fail_memory(error);
        free(text);
        if (!ok)
            return false;
        add_frame(work->result, rule->frames[0]);
        add_frame(work->result, rule->frames[1]);
    }
    return true;
}

static bool rose(const filter *rule, rtr_scalar from, rtr_scalar to)
{
    if (rule->has_number)
        return rtr_scalar_compare(rtr_scalar_subtract(to, from), rule->number) == RTR_EQUAL;
    return rtr_scalar_compare(to, from) == RTR_GREATER;
}

static bool holds(const filter *rule, rtr_scalar before, rtr_scalar after)
{
    switch (rule->behaviour) {
    case RTR_SEARCH_EQUALS:
        return rtr_scalar_compare(after, rule->number) == RTR_EQUAL;
    case RTR_SEARCH_ROSE:
        return rose(rule, before, after);
    case RTR_SEARCH_FELL:
        return rose(rule, after, before);
    case RTR_SEARCH_CHANGED:
        return rtr_scalar_compare(after, before) & (RTR_LESS | RTR_GREATER);
    default:
        return rtr_scalar_compare(after, before) == RTR_EQUAL;
    }
}

static bool is_still(const search *work, const filter *rule, uint32_t address, bool *still, rtr_error *error)
{
    rtr_value_size size = work->desc->size;
    rtr_series series = {0};
    bool ok = rtr_series_load_memory(work->trace, address, size.bytes, RTR_MIN(rule->frames[0], rule->frames[1]),
                                     RTR_MAX(rule->frames[0], rule->frames[1]), &series, error);
    for (size_t i = 1; ok && *still && i < series.count; i++)
        *still = holds(rule, rtr_scalar_of(size, (uint64_t)series.values[0]),
                       rtr_scalar_of(size, (uint64_t)series.values[i]));
    rtr_series_free(&series);
    return ok;
}

static bool apply(const search *work, const filter *rule, uint32_t address, size_t count, bool *kept, rtr_error *error)
{
    rtr_value_size size = work->desc->size;
    uint8_t bytes[2][BLOCK + RTR_SCALAR_BYTES];
    for (int side = 0; side < 2; side++)
        if (!rtr_trace_read_memory(work->trace, rule->frames[side], address, bytes[side], count + size.bytes - 1,
                                   error))
            return false;
    for (size_t i = 0; i < count; i++) {
        if (!kept[i])
            continue;
        rtr_scalar before = rtr_scalar_of(size, rtr_load_le(bytes[0] + i, size.bytes));
        rtr_scalar after = rtr_scalar_of(size, rtr_load_le(bytes[1] + i, size.bytes));
        kept[i] = holds(rule, before, after);
        if (kept[i] && rule->behaviour == RTR_SEARCH_STILL &&
            !is_still(work, rule, address + (uint32_t)i, &kept[i], error))
            return false;
    }
    return true;
}

static bool search_block(search *work, uint32_t address, size_t count, rtr_error *error)
{
    bool kept[BLOCK];
    memset(kept, true, count);
    work->has_searched = true;
    for (size_t i = 0; i < work->desc->condition_count && memchr(kept, true, count); i++)
        if (!apply(work, &work->filters[i], address, count, kept, error))
            return false;
    rtr_search_result *result = work->result;
    for (size_t i = 0; i < count; i++)
        if (kept[i] && result->count++ < work->desc->limit && !RTR_ARRAY_PUSH(result->addresses, address + (uint32_t)i))
            return rtr_fail_memory(error);
    return true;
}

/* The values that begin in these bytes, but for the last few if they reach past what was recorded. */
static bool search_span(search *work, uint64_t address, uint64_t end, rtr_error *error)
{
    while (end > address &&
           !rtr_trace_require_memory(work->trace, (uint32_t)(end - 1), work->desc->size.bytes, &(rtr_error){0}))
        end--;
    for (; address < end; address += BLOCK)
        if (!search_block(work, (uint32_t)address, (size_t)RTR_MIN(end - address, BLOCK), error))
            return false;
    return true;
}

static bool search_range(search *work, rtr_range range, rtr_error *error)
{
    uint32_t unknown;
    if (!rtr_trace_knows(work->trace, range.address, range.size, &unknown))
        return rtr_trace_fail_unrecorded(work->trace, unknown, error);
    uint64_t end = (uint64_t)range.address + range.size;
    for (uint64_t address = range.address, next; address < end; address = next) {
        next = RTR_MIN(end, address + rtr_trace_locate(work->trace, RTR_SPACE_ALL, address).size);
        bool has_memory = rtr_trace_require_memory(work->trace, (uint32_t)address, 1, &(rtr_error){0});
        if (has_memory && !search_span(work, address, next, error))
            return false;
    }
    return work->has_searched || rtr_trace_require_memory(work->trace, range.address, work->desc->size.bytes, error);
}

/* One column, or all of them for NULL. Mirrors would only list each match again. */
static bool search_recorded(search *work, const char *column, rtr_error *error)
{
    rtr_range range;
    const char *name;
    for (size_t i = 0; (name = rtr_trace_range_at(work->trace, i, &range.address, &range.size)); i++)
        if ((!column || strcmp(name, column) == 0) &&
            !search_span(work, range.address, (uint64_t)range.address + range.size, error))
            return false;
    return true;
}

/* "No address matches" would be a guess if the game's RAM is not all there. */
static bool confirm_no_match(const search *work, rtr_error *error)
{
    const rtr_map *map = &rtr_trace_header(work->trace)->map;
    if (!rtr_trace_range_count(work->trace))
        return rtr_trace_require_memory(work->trace, 0, 1, error);
    uint32_t unknown;
    for (const rtr_area *area = map->areas.items; area != RTR_ARRAY_END(map->areas); area++) {
        if (area->kind != RTR_AREA_RAM || rtr_trace_knows(work->trace, area->address, area->size, &unknown))
            continue;
        rtr_trace_fail_unrecorded(work->trace, unknown, error);
        return rtr_fail_in(error, "no recorded address matches, but another may");
    }
    return true;
}

bool rtr_search(rtr_trace *trace, const rtr_search_desc *desc, rtr_search_result *result, rtr_error *error)
{
    *result = (rtr_search_result){0};
    search work = {.trace = trace, .desc = desc, .result = result};
    rtr_range range;
    if (!parse_filters(&work, error))
        return false;
    if (!desc->range)
        return search_recorded(&work, NULL, error) && (result->count || confirm_no_match(&work, error));
    if (!rtr_range_parse(trace, desc->range, &range, error))
        return false;
    if (rtr_trace_find_column(trace, desc->range, &(rtr_column){0}) && rtr_trace_covers(trace, range.address, 1))
        return search_recorded(&work, desc->range, error);
    return search_range(&work, range, error);
}
