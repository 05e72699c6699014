/* Pairing the variables of two builds by name, wherever each build put them. */
#include "trace/compare/diff_hints.h"
#include "trace/compare/diff_walk.h"
#include "trace/model/names.h"
#include "trace/query/names.h"

#include <stdlib.h>
#include <string.h>

/* The bytes' place in the trace's own list, if all were recorded. */
static bool find_recorded(const rtr_trace *trace, rtr_range *range)
{
    rtr_place place = rtr_trace_locate(trace, RTR_SPACE_ALL, range->address);
    range->address = place.address;
    return place.kind == RTR_PLACE_RECORDED && range->size && place.size >= range->size;
}

static bool has_types(const rtr_symbol *all, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (all[i].type.entry)
            return true;
    return false;
}

static bool is_variable(const rtr_symbols *symbols, const rtr_symbol *symbol)
{
    return (symbol->kind == RTR_SYMBOL_VARIABLE || symbol->kind == RTR_SYMBOL_LABEL) &&
           rtr_symbols_at(symbols, symbol->address, symbol->rom_offset) == symbol;
}

static const rtr_symbol *find_twin(const rtr_symbols *const symbols[2], const rtr_symbol *symbol)
{
    char name[RTR_NAME_TEXT];
    const rtr_symbol *twin;
    rtr_symbols_unique_name(symbols[0], symbol, name);
    if (!rtr_symbols_have(symbols[1], name) || !rtr_symbols_find(symbols[1], name, &twin, &(rtr_error){0}))
        return NULL;
    /* A struct that has grown may have its members anywhere. */
    return twin->size == symbol->size || (twin->is_size_guessed && symbol->is_size_guessed) ? twin : NULL;
}

static bool are_two_builds(rtr_trace *const traces[2])
{
    const char *hash = rtr_trace_property(traces[0], RTR_KEY_CONTENT_HASH);
    return hash && rtr_trace_property(traces[1], RTR_KEY_CONTENT_HASH) &&
           !rtr_trace_property_is(traces[1], RTR_KEY_CONTENT_HASH, hash);
}

static bool pair_all(rtr_comparison *comparison)
{
    const rtr_symbols *symbols[2] = {rtr_trace_symbols(comparison->traces[0])};
    if (!symbols[0] || !(symbols[1] = rtr_trace_symbols(comparison->traces[1])))
        return true;
    size_t count;
    const rtr_symbol *all = rtr_symbols_all(symbols[0], &count);
    /* Where the compiler has described the variables, a bare label is the linker's. */
    bool skips_labels = has_types(all, count);
    for (const rtr_symbol *symbol = all; symbol < all + count; symbol++) {
        if (skips_labels && symbol->is_size_guessed)
            continue;
        const rtr_symbol *twin = is_variable(symbols[0], symbol) ? find_twin(symbols, symbol) : NULL;
        if (!twin)
            continue;
        rtr_range a = {symbol->address, RTR_MIN(symbol->size, twin->size)};
        rtr_range b = {twin->address, a.size};
        if (!find_recorded(comparison->traces[0], &a) || !find_recorded(comparison->traces[1], &b))
            continue;
        comparison->diff->moved_count += a.address != b.address;
        if (!RTR_ARRAY_PUSH(comparison->variables, (rtr_variable_pair){a, b.address}))
            return rtr_fail_memory(comparison->error);
    }
    if (!comparison->diff->moved_count)
        comparison->variables.count = 0;
    comparison->diff->is_by_name = comparison->diff->moved_count;
    return true;
}

bool rtr_diff_pair_variables(rtr_comparison *comparison)
{
    const rtr_diff_desc *desc = comparison->desc;
    if (!desc->follows_names || desc->only.words.count || !are_two_builds(comparison->traces))
        return true;
    return pair_all(comparison);
}

static bool has_symbols(const rtr_trace *trace, rtr_error *error)
{
    const rtr_symbols *symbols;
    return rtr_trace_require_symbols(trace, &symbols, error) || error->code != RTR_ERROR_NOT_FOUND;
}

/* Two traces of one build need its symbols only once. */
static bool find_in(const rtr_comparison *comparison, int side, const char *word, rtr_range *range, rtr_error *error)
{
    const rtr_trace *trace = comparison->traces[side];
    const char *hash = rtr_trace_property(trace, RTR_KEY_CONTENT_HASH);
    if (!has_symbols(trace, error) && hash &&
        rtr_trace_property_is(comparison->traces[!side], RTR_KEY_CONTENT_HASH, hash))
        trace = comparison->traces[!side];
    if (!has_symbols(trace, error))
        return rtr_fail_in(error, "neither trace has a column '%s', nor can %s look it up", word,
                           rtr_trace_name(trace));
    return rtr_range_parse(trace, word, range, error);
}

static bool add_range(rtr_comparison *comparison, rtr_diff_selection *selection, rtr_range range)
{
    return RTR_ARRAY_PUSH(selection->ranges, range) || rtr_fail_memory(comparison->error);
}

bool rtr_diff_keep_name(rtr_comparison *comparison, const char *word)
{
    rtr_range ranges[2];
    for (int side = 0; side < 2; side++)
        if (!find_in(comparison, side, word, &ranges[side], comparison->error) ||
            !rtr_trace_require_memory(comparison->traces[side], ranges[side].address, ranges[side].size,
                                      comparison->error))
            return false;
    int longer = ranges[1].size > ranges[0].size;
    rtr_diff_gap rest = {RTR_GAP_ADDRESSES, rtr_gap_only_in(longer), NULL,
                         ranges[longer].address + ranges[!longer].size,
                         ranges[longer].address + ranges[longer].size - 1};
    if (ranges[0].size != ranges[1].size && !rtr_diff_add_gap(comparison, rest))
        return false;
    rtr_variable_pair pair = {{ranges[0].address, ranges[!longer].size}, ranges[1].address};
    comparison->diff->moved_count += ranges[0].address != ranges[1].address;
    return RTR_ARRAY_PUSH(comparison->variables, pair) || rtr_fail_memory(comparison->error);
}

/* It may be what one build added. */
bool rtr_diff_ignore_name(rtr_comparison *comparison, const char *word, rtr_diff_selection *ignored)
{
    rtr_range a;
    rtr_range b;
    bool is_in_b = find_in(comparison, 1, word, &b, &(rtr_error){0});
    bool is_in_a = find_in(comparison, 0, word, &a, comparison->error);
    if (!is_in_a && !is_in_b)
        return false;
    if (is_in_a && !add_range(comparison, ignored, a))
        return false;
    /* Addresses that are left out are A's, and pairs follow from them. */
    return !is_in_b || comparison->variables.count || add_range(comparison, ignored, b);
}

bool rtr_diff_is_laid_out_by_build(const rtr_comparison *comparison, const rtr_extent *extent)
{
    if (!comparison->diff->is_by_name)
        return false;
    const rtr_area *area = rtr_map_area_at(&comparison->traces[0]->header.map, extent->address, &(uint64_t){0});
    if (area && (area->kind == RTR_AREA_RAM || area->kind == RTR_AREA_EXTRA))
        return true;
    for (size_t i = 0; i < comparison->variables.count; i++)
        if (comparison->variables.items[i].in_a.address - extent->address < extent->size)
            return true;
    return false;
}

bool rtr_diff_read_variable(const rtr_diff *diff, const rtr_divergence *where, char name[RTR_NAME_TEXT],
                            char values[2][RTR_SCALAR_TEXT])
{
    if (!*rtr_trace_name_range(diff->traces[0], where->range, name))
        return false;
    name[strcspn(name, "+")] = 0;
    rtr_value value = {.name = name, .kind = RTR_COLUMN_MEMORY};
    rtr_error unused;
    for (int side = 0; side < 2; side++) {
        rtr_trace *trace = (rtr_trace *)diff->traces[side];
        /* Unless variables were followed, B was compared at A's address. */
        const rtr_symbols *symbols = side && !diff->moved_count ? NULL : rtr_trace_symbols(trace);
        if (symbols ? !rtr_name_parse_value(symbols, name, &value, &unused) : diff->moved_count)
            return false;
        if (!side) {
            uint32_t inside = where->range.address - rtr_trace_locate(trace, RTR_SPACE_ALL, value.address).address;
            if ((uint64_t)inside + where->range.size > value.size.bytes)
                return false;
        }
        rtr_scalar number;
        if (!rtr_value_read(trace, &value, where->first_frame + (side ? (uint64_t)diff->shift : 0), &number, &unused))
            return false;
        snprintf(values[side], RTR_SCALAR_TEXT, "%s", rtr_scalar_text(number, (char[RTR_SCALAR_TEXT]){0}));
    }
    return true;
}
