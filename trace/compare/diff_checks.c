/* A trace against a stripped one, which has check values in place of memory and events. The whole trace is stripped
 * in the same way, in memory, and the check values are compared. */
#include "trace/compare/diff_walk.h"
#include "trace/model/memory_check.h"
#include "trace/write/copy.h"
#include "trace/write/emit.h"
#include "trace/write/running_hash.h"

#include <stdlib.h>
#include <string.h>

bool rtr_diff_checked_name(const char *name, char checked[RTR_MAX_NAME + 1])
{
    const char *suffix = strrchr(name, '.');
    if (!suffix || strcmp(suffix, RTR_CHECK_SUFFIX) != 0)
        return false;
    snprintf(checked, RTR_MAX_NAME + 1, "%.*s", (int)(suffix - name), name);
    return true;
}

static bool find_check(const rtr_trace *trace, const rtr_column_info *info, rtr_column *check)
{
    return rtr_trace_find_check(trace, info->name, check) &&
           !(trace->header.columns.items[*check].flags & RTR_COLUMN_ASIDE);
}

bool rtr_diff_is_checked(const rtr_comparison *comparison, int side, const rtr_column_info *info)
{
    rtr_column check;
    return info->kind != RTR_COLUMN_SIGNAL && !(info->flags & RTR_COLUMN_ASIDE) &&
           find_check(comparison->traces[!side], info, &check) && !find_check(comparison->traces[side], info, &check);
}

bool rtr_diff_is_check_of_other(const rtr_comparison *comparison, int side, const rtr_column_info *info)
{
    const rtr_trace *other = comparison->traces[!side];
    char name[RTR_MAX_NAME + 1];
    rtr_column checked;
    return rtr_diff_checked_name(info->name, name) && rtr_trace_find_column(other, name, &checked) &&
           rtr_diff_is_checked(comparison, !side, &other->header.columns.items[checked]);
}

bool rtr_diff_is_checked_in_both(const rtr_comparison *comparison, const rtr_column_info *info)
{
    rtr_column check;
    return find_check(comparison->traces[0], info, &check) && find_check(comparison->traces[1], info, &check) &&
           rtr_diff_selects(comparison->desc, rtr_trace_column_name(comparison->traces[1], check));
}

static bool add_all(rtr_ranges *ranges, const rtr_ranges *added)
{
    for (size_t i = 0; i < added->count; i++)
        if (!rtr_ranges_add(ranges, added->items[i]))
            return false;
    rtr_ranges_tidy(ranges);
    return true;
}

bool rtr_diff_wants_unrecorded(const rtr_diff_desc *desc, const rtr_column_info *memory, const rtr_trace *trace)
{
    rtr_ranges settled = {0};
    rtr_ranges open = {0};
    bool ok = rtr_trace_list_recorded(trace, &settled) && add_all(&settled, &desc->ignored.ranges) &&
              rtr_ranges_subtract(&memory->ranges, &settled, &open);
    bool is_named = rtr_diff_selects(desc, memory->name);
    bool wants = !ok;
    for (size_t i = 0; i < open.count; i++)
        wants |= is_named || rtr_diff_selection_meets(&desc->only, open.items[i].address, open.items[i].size);
    free(settled.items);
    free(open.items);
    return wants;
}

bool rtr_diff_doubts_check(const rtr_comparison *comparison, const char *signal)
{
    const rtr_diff_desc *desc = comparison->desc;
    char name[RTR_MAX_NAME + 1];
    if (!rtr_diff_checked_name(signal, name) || !(desc->written_only || desc->ignored.ranges.count))
        return false;
    for (int side = 0; side < 2; side++) {
        rtr_column column;
        if (rtr_trace_find_column(comparison->traces[side], name, &column))
            return rtr_trace_column_kind(comparison->traces[side], column) == RTR_COLUMN_MEMORY;
    }
    return false;
}

static bool meets(const rtr_diff_selection *selection, const rtr_column_info *info)
{
    for (size_t i = 0; i < info->ranges.count; i++)
        if (rtr_diff_selection_meets(selection, info->ranges.items[i].address, info->ranges.items[i].size))
            return true;
    return false;
}

static bool is_wanted(const rtr_comparison *comparison, int side, rtr_column column)
{
    const rtr_diff_desc *desc = comparison->desc;
    const rtr_column_info *info = &comparison->traces[side]->header.columns.items[column];
    rtr_column check;
    if (!rtr_diff_is_checked(comparison, side, info) || !find_check(comparison->traces[!side], info, &check))
        return false;
    const char *name = rtr_trace_column_name(comparison->traces[!side], check);
    if (info->kind != RTR_COLUMN_MEMORY || rtr_words_have(&desc->only.words, name))
        return rtr_diff_selects(desc, name);
    return !rtr_diff_selection_names(&desc->ignored, name) &&
           rtr_diff_wants_unrecorded(desc, info, comparison->traces[!side]);
}

static bool strip(const rtr_comparison *comparison, int side, const rtr_copy_mode *modes, rtr_trace **stripped)
{
    rtr_trace *whole = comparison->traces[side];
    /* A running hash counts only if it ends where the other trace's does, which may be after the frames compared. */
    uint64_t to = comparison->diff->to + rtr_comparison_shift(comparison, side);
    uint64_t end = RTR_MIN(rtr_trace_last_frame(whole), rtr_trace_last_frame(comparison->traces[!side]));
    if (!comparison->desc->shift)
        to = RTR_MIN(to + RTR_RUNNING_SPAN, end);
    rtr_copy_desc desc = {.from = rtr_trace_first_frame(whole), .to = to, .modes = modes};
    return rtr_trace_copy_to_memory(whole, &desc, RTR_EFFORT_QUICK, stripped, comparison->error);
}

static bool compare_check(rtr_comparison *comparison, int side, rtr_column column, rtr_trace *stripped)
{
    const rtr_diff_desc *desc = comparison->desc;
    const rtr_column_info *info = &comparison->traces[side]->header.columns.items[column];
    rtr_comparison of_checks = *comparison;
    of_checks.traces[side] = stripped;
    rtr_column checks[2];
    if (!find_check(of_checks.traces[0], info, &checks[0]) || !find_check(of_checks.traces[1], info, &checks[1]))
        return rtr_diff_add_column_gap(comparison, info->name, rtr_gap_only_in(side));
    rtr_column_divergence found;
    if (!rtr_diff_pair(&of_checks, checks, &found))
        return false;
    if (!found.parted)
        return true;
    if (info->flags & comparison->doubted_flags)
        return rtr_diff_add_column_gap(comparison, info->name, RTR_GAP_UNRESTORED);
    bool may_be_unwritten = desc->written_only && info->kind == RTR_COLUMN_MEMORY;
    if (may_be_unwritten || meets(&desc->ignored, info) ||
        !rtr_diff_selects(desc, rtr_trace_column_name(stripped, checks[side])))
        return rtr_diff_add_column_gap(comparison, info->name, RTR_GAP_CHECKED_WHOLE);
    found.where.column = side ? checks[0] : column;
    found.by_check = true;
    return RTR_ARRAY_PUSH(comparison->diff->columns, found) || rtr_fail_memory(comparison->error);
}

bool rtr_diff_checks(rtr_comparison *comparison, int side)
{
    size_t count = rtr_trace_column_count(comparison->traces[side]);
    rtr_copy_mode *modes = calloc(count + 1, sizeof *modes);
    if (!modes)
        return rtr_fail_memory(comparison->error);
    bool any = false;
    for (rtr_column column = 0; column < count; column++) {
        modes[column] = is_wanted(comparison, side, column) ? RTR_COPY_CHECK : RTR_COPY_NOTHING;
        any |= modes[column] == RTR_COPY_CHECK;
    }
    rtr_trace *stripped = NULL;
    bool ok = !any || strip(comparison, side, modes, &stripped);
    for (rtr_column column = 0; ok && column < count; column++)
        if (modes[column] == RTR_COPY_CHECK)
            ok = compare_check(comparison, side, column, stripped);
    rtr_trace_close(stripped);
    free(modes);
    return ok;
}
