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
    char name[RTR_MAX_NAME + sizeof RTR_CHECK_SUFFIX];
    snprintf(name, sizeof name, "%s" RTR_CHECK_SUFFIX, info->name);
    return rtr_diff_find_counterpart(trace, &(rtr_column_info){.name = name, .kind = RTR_COLUMN_SIGNAL}, check) &&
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
    return rtr_diff_selects(desc, name) ||
           (meets(&desc->only, info) && !rtr_diff_selection_names(&desc->ignored, name));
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
    rtr_writer *writer;
    if (!rtr_writer_create_memory(whole->name, RTR_EFFORT_QUICK, &writer, comparison->error))
        return false;
    if (rtr_trace_copy(whole, &desc, writer, comparison->error))
        return rtr_writer_finish_memory(writer, stripped, comparison->error);
    rtr_writer_abandon(writer);
    return false;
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
