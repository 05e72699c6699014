/* What a diff did not compare, though nobody left it out. */
#include "trace/compare/diff_walk.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <string.h>

#define ADDRESS_SPACE ((uint64_t)UINT32_MAX + 1)

bool rtr_diff_add_gap(rtr_comparison *comparison, rtr_diff_gap gap)
{
    rtr_diff *diff = comparison->diff;
    if (gap.cause <= RTR_GAP_ONLY_IN_B && comparison->desc->ignores_extra[gap.cause == RTR_GAP_ONLY_IN_B])
        return true;
    rtr_diff_gap *last = diff->gaps.count ? &diff->gaps.items[diff->gaps.count - 1] : NULL;
    if (last && last->kind == gap.kind && last->cause == gap.cause && last->column == gap.column) {
        if (gap.kind == RTR_GAP_COLUMN)
            return true;
        if (gap.kind == RTR_GAP_ADDRESSES && last->last + 1 == gap.first) {
            last->last = gap.last;
            return true;
        }
    }
    return RTR_ARRAY_PUSH(diff->gaps, gap) || rtr_fail_memory(comparison->error);
}

bool rtr_diff_add_column_gap(rtr_comparison *comparison, const char *column, rtr_gap_cause cause)
{
    return rtr_diff_add_gap(comparison, (rtr_diff_gap){RTR_GAP_COLUMN, cause, .column = column});
}

/* Only the streams of a bus and of a log have a way to be compared. */
static bool is_unknown_stream(const rtr_comparison *comparison, const rtr_column_info *info)
{
    return info->clock && strcmp(info->clock, comparison->diff->of_logs ? RTR_CPULOG_CLOCK : RTR_BUS_CLOCK) != 0;
}

static bool find_column_gap(rtr_comparison *comparison, int side, const rtr_column_info *info)
{
    const rtr_trace *other = comparison->traces[!side];
    if (info->kind == RTR_COLUMN_MEMORY || !rtr_diff_selects(comparison->desc, info->name))
        return true;
    bool is_aside = info->flags & RTR_COLUMN_ASIDE || strcmp(info->name, rtr_cpulog_column_name(RTR_CPULOG_LINE)) == 0;
    /* A clock comes and goes with its stream, which is the one to be named. */
    if ((is_aside || rtr_diff_is_clock(comparison->traces[side], info->name)) &&
        !rtr_words_have(&comparison->desc->only.words, info->name))
        return true;
    rtr_column counterpart;
    if (!rtr_diff_find_counterpart(other, info, &counterpart)) {
        if (rtr_diff_is_checked(comparison, side, info) || rtr_diff_is_check_of_other(comparison, side, info))
            return true;
        return rtr_diff_add_column_gap(comparison, info->name, rtr_gap_only_in(side));
    }
    bool is_passed_over =
        (is_aside && strcmp(info->name, RTR_NAME_SCREENSHOT) != 0) || is_unknown_stream(comparison, info);
    return side || !is_passed_over || rtr_diff_add_column_gap(comparison, info->name, RTR_GAP_INCOMPARABLE);
}

/* Whether the range holds the address. It brings `end` down to where the answer may change. */
static bool holds(rtr_range range, uint64_t address, uint64_t *end)
{
    uint64_t range_end = (uint64_t)range.address + range.size;
    if (address >= range_end)
        return false;
    *end = RTR_MIN(*end, address < range.address ? range.address : range_end);
    return address >= range.address;
}

static bool selection_holds(const rtr_diff_selection *selection, uint64_t address, uint64_t *end)
{
    bool held = false;
    for (size_t i = 0; i < selection->ranges.count; i++)
        held |= holds(selection->ranges.items[i], address, end);
    return held;
}

static const rtr_column_info *memory_at(const rtr_trace *trace, uint64_t address, uint64_t *end)
{
    const rtr_extent *extent = rtr_trace_extent_from(trace, address);
    if (!extent || !holds((rtr_range){extent->address, extent->size}, address, end))
        return NULL;
    return &trace->header.columns.items[extent->column];
}

/* Where neither trace has a column, there may be no memory, or a mirror of what was asked for by its own address. */
static bool needs_no_column(const rtr_comparison *comparison, uint64_t address, uint64_t *end)
{
    bool needs_none = true;
    for (int side = 0; side < 2; side++) {
        rtr_place place = rtr_trace_locate(comparison->traces[side], RTR_SPACE_ALL, address);
        uint64_t source_end = place.address + place.size;
        if (place.kind == RTR_PLACE_RECORDED)
            needs_none &= selection_holds(&comparison->desc->only, place.address, &source_end);
        needs_none &= place.kind != RTR_PLACE_UNKNOWN;
        *end = RTR_MIN(*end, address + (source_end - place.address));
    }
    return needs_none;
}

/* Judges the addresses from this one up to `end`, which it chooses so that they are all alike. */
static bool find_address_gap(rtr_comparison *comparison, uint64_t address, uint64_t *end)
{
    const rtr_diff_desc *desc = comparison->desc;
    *end = ADDRESS_SPACE;
    const rtr_column_info *a = memory_at(comparison->traces[0], address, end);
    const rtr_column_info *b = memory_at(comparison->traces[1], address, end);
    bool asked = selection_holds(&desc->only, address, end);
    if (selection_holds(&desc->ignored, address, end) || (a && b))
        return true;
    if (!a && !b && (!asked || needs_no_column(comparison, address, end)))
        return true;
    rtr_diff_gap gap = {RTR_GAP_ADDRESSES, RTR_GAP_IN_NEITHER, .first = address, .last = *end - 1};
    if (!a && !b)
        return rtr_diff_add_gap(comparison, gap);
    int side = b != NULL;
    const rtr_column_info *info = side ? b : a;
    if (info->flags & RTR_COLUMN_ASIDE || rtr_diff_selection_names(&desc->ignored, info->name) ||
        (!asked && !rtr_diff_selects(desc, info->name)) || rtr_diff_is_checked(comparison, side, info) ||
        rtr_diff_is_checked_in_both(comparison, info))
        return true;
    gap.cause = rtr_gap_only_in(side);
    gap.column = info->name;
    if (*end - address == info->size)
        gap.kind = RTR_GAP_COLUMN;
    return rtr_diff_add_gap(comparison, gap);
}

bool rtr_diff_find_gaps(rtr_comparison *comparison)
{
    for (uint64_t address = 0, end; address < ADDRESS_SPACE; address = end)
        if (!find_address_gap(comparison, address, &end))
            return false;
    for (int side = 0; side < 2; side++) {
        const rtr_header *header = &comparison->traces[side]->header;
        for (size_t i = 0; i < header->columns.count; i++)
            if (!find_column_gap(comparison, side, &header->columns.items[i]))
                return false;
    }
    return true;
}

static bool reads_chunk(const rtr_comparison *comparison, int side, const rtr_chunk *chunk)
{
    const rtr_trace *trace = comparison->traces[side];
    const rtr_diff_desc *desc = comparison->desc;
    const rtr_column_info *info = &trace->header.columns.items[chunk->column];
    /* A stream's first column holds the chunks of them all. */
    if (info->clock)
        return true;
    bool by_address = info->kind == RTR_COLUMN_MEMORY && desc->only.ranges.count;
    if (rtr_diff_selection_names(&desc->ignored, info->name) || (!by_address && !rtr_diff_selects(desc, info->name)))
        return false;
    /* A pool also serves later frames than its own. */
    if (!desc->has_span || chunk->group >= RTR_GROUP_SHEETS)
        return true;
    uint64_t shift = rtr_comparison_shift(comparison, side);
    const rtr_chunk *first = rtr_trace_chunk_at(trace, chunk->column, chunk->group, comparison->diff->from + shift);
    return (!first || chunk >= first) && chunk->first <= comparison->diff->to + shift;
}

bool rtr_diff_check_chunks(rtr_comparison *comparison, int side)
{
    rtr_trace *trace = comparison->traces[side];
    for (const rtr_chunk *chunk = trace->chunks.items; chunk != RTR_ARRAY_END(trace->chunks); chunk++) {
        const uint8_t *stored;
        if (!reads_chunk(comparison, side, chunk))
            continue;
        if (!rtr_trace_stored_bytes(trace, chunk, &stored, comparison->error) ||
            !rtr_chunk_check(chunk, stored, comparison->error))
            return rtr_trace_fail_in_chunk(trace, chunk, comparison->error);
    }
    return true;
}

void rtr_diff_name_gap(const rtr_diff_gap *gap, char name[RTR_GAP_TEXT])
{
    switch (gap->kind) {
    case RTR_GAP_COLUMN:
        snprintf(name, RTR_GAP_TEXT, "%s", gap->column);
        break;
    case RTR_GAP_ADDRESSES:
        snprintf(name, RTR_GAP_TEXT, gap->first == gap->last ? "0x%04" PRIx64 : "0x%04" PRIx64 "-0x%04" PRIx64,
                 gap->first, gap->last);
        break;
    case RTR_GAP_FIRST_FRAMES:
    case RTR_GAP_LAST_FRAMES:
        snprintf(name, RTR_GAP_TEXT, "frames %" PRIu64 " to %" PRIu64, gap->first, gap->last);
        break;
    case RTR_GAP_LINES:
        snprintf(name, RTR_GAP_TEXT, "lines %" PRIu64 " to %" PRIu64, gap->first, gap->last);
        break;
    case RTR_GAP_CYCLES:
        snprintf(name, RTR_GAP_TEXT, "cycles from %" PRIu64, gap->first);
        break;
    case RTR_GAP_CUT_LINE:
        snprintf(name, RTR_GAP_TEXT, "half of line %" PRIu64, gap->first);
        break;
    case RTR_GAP_UNNAMED:
        snprintf(name, RTR_GAP_TEXT, "other work RAM");
        break;
    case RTR_GAP_EVERYTHING:
        snprintf(name, RTR_GAP_TEXT, "everything");
        break;
    }
}

void rtr_diff_explain_gap(const rtr_diff *diff, const rtr_diff_gap *gap, char reason[RTR_GAP_TEXT])
{
    static const char *const reasons[] = {
        [RTR_GAP_ONLY_IN_A] = "only in %s",
        [RTR_GAP_ONLY_IN_B] = "only in %s",
        [RTR_GAP_IN_NEITHER] = "in neither trace",
        [RTR_GAP_UNRESTORED] = "it differs, but savestates do not carry it, and the runs have different starts",
        [RTR_GAP_CHECKED_WHOLE] =
            "it differs somewhere, but memory that was left out has one check value for all of it",
        [RTR_GAP_SHIFTED] = "it has only running hashes, which do not line up after a shift",
        [RTR_GAP_UNPAIRED] = "one trace has more of it than the other",
        [RTR_GAP_CROPPED] = "the pictures have two sizes, so only the middle that both show was compared",
        [RTR_GAP_INCOMPARABLE] = "such a column is never compared",
        [RTR_GAP_MOVED] =
            "the builds lay it out differently: the stack, pointers, and variables that they do not share",
        [RTR_GAP_NOTHING_SHARED] = "there is no column or address in common to compare, in any frame",
    };
    snprintf(reason, RTR_GAP_TEXT, reasons[gap->cause], diff->traces[gap->cause == RTR_GAP_ONLY_IN_B]->name);
}

bool rtr_diff_require_verdict(const rtr_diff *diff, rtr_error *error)
{
    if (diff->differs || !diff->gaps.count)
        return true;
    char name[RTR_GAP_TEXT];
    char reason[RTR_GAP_TEXT];
    rtr_diff_name_gap(&diff->gaps.items[0], name);
    rtr_diff_explain_gap(diff, &diff->gaps.items[0], reason);
    char others[sizeof ", and 18446744073709551615 more"] = "";
    if (diff->gaps.count > 1)
        snprintf(others, sizeof others, ", and %zu more", diff->gaps.count - 1);
    return rtr_fail(error, RTR_ERROR_UNRECORDED, "cannot tell whether %s and %s are the same; not compared: %s (%s)%s",
                    diff->traces[0]->name, diff->traces[1]->name, name, reason, others);
}
