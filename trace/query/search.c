#include "trace/query/search.h"

#include "trace/base/reader.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 16384 };

typedef struct filter {
    rtr_behaviour behaviour;
    uint64_t frames[2];
    bool has_bound[2];
    rtr_scalar bounds[2];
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

/* N or LOW..HIGH. */
static bool parse_bounds(const char *text, rtr_value_size size, filter *rule)
{
    char low[2 * RTR_SCALAR_TEXT];
    const char *dots = strstr(text, "..");
    size_t length = dots ? (size_t)(dots - text) : strlen(text);
    snprintf(low, sizeof low, "%.*s", (int)length, text);
    const char *ends[2] = {low, dots ? dots + 2 : text};
    if (length >= sizeof low || (!*ends[0] && !*ends[1]))
        return false;
    for (int i = 0; i < 2; i++)
        if (*ends[i] && !rtr_scalar_parse(ends[i], size, &rule->bounds[i]))
            return false;
    for (int i = 0; i < 2; i++)
        rule->has_bound[i] = *ends[i];
    return true;
}

static bool is_within(const filter *rule, rtr_scalar number)
{
    return (!rule->has_bound[0] || rtr_scalar_compare(number, rule->bounds[0]) & (RTR_GREATER | RTR_EQUAL)) &&
           (!rule->has_bound[1] || rtr_scalar_compare(number, rule->bounds[1]) & (RTR_LESS | RTR_EQUAL));
}

static bool can_equal(const filter *rule, rtr_value_size size)
{
    for (int i = 0; i < 2; i++)
        if (rule->has_bound[i] && rtr_scalar_fits(rule->bounds[i], size))
            return true;
    return is_within(rule, rtr_scalar_of(size, 0));
}

/* Cuts the text up. */
static bool parse_filter(const search *work, char *text, filter *rule, rtr_error *error)
{
    bool is_equals = rule->behaviour == RTR_SEARCH_EQUALS;
    char *equals = is_equals || rule->behaviour <= RTR_SEARCH_FELL ? strrchr(text, '=') : NULL;
    char *dots = is_equals ? NULL : strstr(text, "..");
    bool has_number = equals && parse_bounds(equals + 1, work->desc->size, rule);
    if (is_equals && !has_number)
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s' is not WHEN=N, such as 200=3 or 200=3..5", text);
    if (!is_equals && (!dots || (has_number && dots > equals)))
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s' is not A..B, such as 100..200", text);
    if (rule->has_bound[0] && rule->has_bound[1] && rtr_scalar_compare(rule->bounds[0], rule->bounds[1]) == RTR_GREATER)
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s': the range %s ends before it begins", text, equals + 1);
    if (is_equals && !can_equal(rule, work->desc->size))
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s': no value of this size can be %s", text, equals + 1);
    if (has_number)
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
    if (!rule->has_bound[0] && rtr_scalar_compare(to, from) != RTR_GREATER)
        return false;
    return is_within(rule, rtr_scalar_subtract(to, from));
}

/* Bytes with a nibble past 9 are something other than BCD. */
static bool suits(rtr_value_size size, uint64_t raw)
{
    for (; size.is_bcd && raw; raw >>= 4)
        if ((raw & 0xf) > 9)
            return false;
    return true;
}

static bool holds(const filter *rule, rtr_scalar before, rtr_scalar after)
{
    switch (rule->behaviour) {
    case RTR_SEARCH_EQUALS:
        return is_within(rule, after);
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

static bool is_still(const search *work, const filter *rule, uint32_t address, rtr_value_size size, bool *still,
                     rtr_error *error)
{
    rtr_series series = {0};
    bool ok = rtr_series_load_memory(work->trace, address, size.bytes, RTR_MIN(rule->frames[0], rule->frames[1]),
                                     RTR_MAX(rule->frames[0], rule->frames[1]), &series, error);
    for (size_t i = 1; ok && *still && i < series.count; i++)
        *still = holds(rule, rtr_scalar_of(size, (uint64_t)series.values[0]),
                       rtr_scalar_of(size, (uint64_t)series.values[i]));
    rtr_series_free(&series);
    return ok;
}

static uint8_t parts_to_try(const rtr_search_desc *desc)
{
    enum { BOTH_NIBBLES = 0x11, ALL_BITS = 0xff };
    if (!desc->tries_each_part)
        return (uint8_t)(1U << desc->size.bit);
    return desc->size.kind == 'n' ? BOTH_NIBBLES : ALL_BITS;
}

/* A block of memory, with the bytes that its last values reach into. */
typedef struct block {
    uint8_t before[BLOCK + RTR_SCALAR_BYTES];
    uint8_t after[BLOCK + RTR_SCALAR_BYTES];
    uint8_t changed[BLOCK + RTR_SCALAR_BYTES]; /* for a rule of stillness, the bits that change in between */
} block;

static bool read_block(const search *work, const filter *rule, uint32_t address, size_t size, block *bytes,
                       rtr_error *error)
{
    const uint64_t *frames = rule->frames;
    if (!rtr_trace_read_memory(work->trace, frames[0], address, bytes->before, size, error) ||
        !rtr_trace_read_memory(work->trace, frames[1], address, bytes->after, size, error))
        return false;
    if (rule->behaviour == RTR_SEARCH_STILL)
        return rtr_trace_find_changed_bits(work->trace, RTR_MIN(frames[0], frames[1]), RTR_MAX(frames[0], frames[1]),
                                           address, bytes->changed, size, error);
    memset(bytes->changed, 0, size);
    return true;
}

/* Clears the bits of those parts of the value at `index` that do not match. */
static bool try_parts(const search *work, const filter *rule, const block *bytes, uint32_t address, size_t index,
                      uint8_t *kept, rtr_error *error)
{
    rtr_value_size size = work->desc->size;
    uint64_t before = rtr_load_le(bytes->before + index, size.bytes);
    uint64_t after = rtr_load_le(bytes->after + index, size.bytes);
    uint64_t changed = rtr_load_le(bytes->changed + index, size.bytes);
    /* Such a value can stay the same while its bits change. */
    bool needs_history = size.kind == 'f' || size.kind == 'c' || size.is_bcd;
    for (unsigned parts = *kept; parts; parts &= parts - 1) {
        size.bit = (unsigned)__builtin_ctz(parts);
        bool matches = suits(size, before) && suits(size, after) &&
                       holds(rule, rtr_scalar_of(size, before), rtr_scalar_of(size, after));
        if (matches && changed && !needs_history)
            matches = rtr_scalar_significant(size, before) == rtr_scalar_significant(size, before ^ changed);
        else if (matches && changed && !is_still(work, rule, address + (uint32_t)index, size, &matches, error))
            return false;
        if (!matches)
            *kept ^= (uint8_t)(1U << size.bit);
    }
    return true;
}

static bool is_uniform(const uint8_t *bytes, size_t size)
{
    return memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* Most of a large memory is empty or at rest, and then one value speaks for its whole block. */
static bool are_all_alike(const search *work, const filter *rule, const block *bytes, size_t size)
{
    if (bytes->changed[0] || !is_uniform(bytes->changed, size) || memcmp(bytes->before, bytes->after, size) != 0)
        return false;
    bool any_value_will_do =
        rule->behaviour != RTR_SEARCH_EQUALS && work->desc->size.kind != 'f' && !work->desc->size.is_bcd;
    return any_value_will_do || is_uniform(bytes->before, size);
}

/* `kept` has a bit for each part of a byte that still matches. A whole value is part 0. */
static bool apply(const search *work, const filter *rule, uint32_t address, size_t count, uint8_t *kept,
                  rtr_error *error)
{
    block bytes;
    size_t size = count + work->desc->size.bytes - 1;
    if (!read_block(work, rule, address, size, &bytes, error))
        return false;
    if (are_all_alike(work, rule, &bytes, size)) {
        uint8_t parts = parts_to_try(work->desc);
        bool ok = try_parts(work, rule, &bytes, address, 0, &parts, error);
        for (size_t i = 0; i < count; i++)
            kept[i] &= parts;
        return ok;
    }
    for (size_t i = 0; i < count; i++)
        if (kept[i] && !try_parts(work, rule, &bytes, address, i, &kept[i], error))
            return false;
    return true;
}

static bool search_block(search *work, uint32_t address, size_t count, rtr_error *error)
{
    static const uint8_t none[BLOCK];
    uint8_t kept[BLOCK];
    memset(kept, parts_to_try(work->desc), count);
    work->has_searched = true;
    for (size_t i = 0; i < work->desc->condition_count && memcmp(kept, none, count) != 0; i++)
        if (!apply(work, &work->filters[i], address, count, kept, error))
            return false;
    rtr_search_result *result = work->result;
    if ((!kept[0] || result->count >= work->desc->limit) && is_uniform(kept, count)) {
        result->count += count * (size_t)__builtin_popcount(kept[0]);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        for (unsigned parts = kept[i]; parts; parts &= parts - 1) {
            rtr_search_match match = {address + (uint32_t)i, (unsigned)__builtin_ctz(parts)};
            if (result->count++ < work->desc->limit && !RTR_ARRAY_PUSH(result->addresses, match))
                return rtr_fail_memory(error);
        }
    }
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

bool rtr_search_confirm_no_match(const rtr_trace *trace, rtr_error *error)
{
    const rtr_map *map = &rtr_trace_header(trace)->map;
    if (!rtr_trace_range_count(trace))
        return rtr_trace_require_memory(trace, 0, 1, error);
    uint32_t unknown;
    for (const rtr_area *area = map->areas.items; area != RTR_ARRAY_END(map->areas); area++) {
        if (area->kind != RTR_AREA_RAM || rtr_trace_knows(trace, area->address, area->size, &unknown))
            continue;
        rtr_trace_fail_unrecorded(trace, unknown, error);
        return rtr_fail_in(error, "no recorded address matches, but another may");
    }
    if (!rtr_trace_leaves_memory_out(trace) || rtr_trace_assumes_zero(trace))
        return true;
    return rtr_fail(error, RTR_ERROR_UNRECORDED, "no recorded address matches, but another may: %s leaves memory out",
                    rtr_trace_name(trace));
}

bool rtr_search(rtr_trace *trace, const rtr_search_desc *desc, rtr_search_result *result, rtr_error *error)
{
    *result = (rtr_search_result){0};
    search work = {.trace = trace, .desc = desc, .result = result};
    rtr_range range;
    if (!parse_filters(&work, error))
        return false;
    result->is_partial =
        desc->range ? rtr_trace_find_check(trace, desc->range, &(rtr_column){0}) : rtr_trace_leaves_memory_out(trace);
    if (!desc->range)
        return search_recorded(&work, NULL, error) && (result->count || rtr_search_confirm_no_match(trace, error));
    if (!rtr_range_parse(trace, desc->range, &range, error))
        return false;
    bool is_column = rtr_trace_find_column(trace, desc->range, &(rtr_column){0});
    if (is_column && result->is_partial)
        return search_recorded(&work, desc->range, error) &&
               (result->count || rtr_search_confirm_no_match(trace, error));
    if (is_column && rtr_trace_covers(trace, range.address, 1))
        return search_recorded(&work, desc->range, error);
    return search_range(&work, range, error);
}
