#include "replay/comparison/remedies.h"

#include <inttypes.h>

rtr_remedy rtr_gap_remedy(const rtr_diff *diff, const rtr_diff_gap *gap)
{
    rtr_remedy remedy = {0};
    if (gap->cause == RTR_GAP_CROPPED || gap->cause == RTR_GAP_MOVED || gap->kind == RTR_GAP_LINES ||
        gap->kind == RTR_GAP_CYCLES || gap->kind == RTR_GAP_CUT_LINE) {
        remedy.option = "common";
    } else if (gap->kind == RTR_GAP_COLUMN || gap->kind == RTR_GAP_ADDRESSES) {
        remedy.option = "ignore";
        rtr_diff_name_gap(gap, remedy.argument);
    } else if (gap->kind == RTR_GAP_FIRST_FRAMES) {
        remedy.option = "from";
        snprintf(remedy.argument, sizeof remedy.argument, "%" PRIu64, diff->from);
    } else if (gap->kind == RTR_GAP_LAST_FRAMES) {
        remedy.option = "to";
        snprintf(remedy.argument, sizeof remedy.argument, "%" PRIu64, diff->to);
    }
    return remedy;
}

rtr_remedy rtr_field_remedy(const rtr_field_divergence *where)
{
    int64_t a = where->values[0];
    int64_t b = where->values[1];
    rtr_remedy remedy = {0};
    if (where->field == RTR_CPULOG_P && !((a ^ b) & ~(RTR_M6502_BREAK | RTR_M6502_ONE)))
        return (rtr_remedy){"p-mask", "cf", "bits 4 and 5 are not flags"};
    /* A habit shows from the first row on. */
    if (where->place)
        return remedy;
    switch (where->field) {
    case RTR_CPULOG_CYCLE:
        remedy.option = "cycle-offset";
        snprintf(remedy.argument, sizeof remedy.argument, "%" PRId64, (int64_t)((uint64_t)b - (uint64_t)a));
        return remedy;
    case RTR_CPULOG_SCANLINE:
    case RTR_CPULOG_DOT:
        return (rtr_remedy){"ignore", .argument = "ppu.*"};
    case RTR_CPULOG_FRAME:
    case RTR_CPULOG_COUNT:
        remedy.option = "ignore";
        snprintf(remedy.argument, sizeof remedy.argument, "%s", rtr_cpulog_column_name(where->field));
        return remedy;
    case RTR_CPULOG_PC:
        return (rtr_remedy){"shift", .argument = "auto"};
    default:
        return remedy;
    }
}

static bool can_replay(const rtr_diff *diff)
{
    rtr_error ignored;
    return rtr_replay_check_trace(diff->traces[0], &ignored) && rtr_replay_check_trace(diff->traces[1], &ignored);
}

size_t rtr_list_hints(const rtr_diff_findings *found, rtr_remedy hints[RTR_MOST_HINTS])
{
    size_t count = 0;
    if (found->hints.unwritten_bytes) {
        hints[count] = (rtr_remedy){.option = "written"};
        snprintf(hints[count++].why, RTR_REMEDY_REASON, "%zu bytes differ before either side has written them",
                 found->hints.unwritten_bytes);
    }
    if (found->hints.shift) {
        hints[count] = (rtr_remedy){"shift", .argument = "auto"};
        snprintf(hints[count++].why, RTR_REMEDY_REASON, "memory agrees best with a shift of %" PRId64,
                 found->hints.shift);
    }
    if (found->hints.pictures_never_agree && can_replay(&found->diff))
        hints[count++] = (rtr_remedy){"any-palette", "", "the pictures may differ only in their palettes or borders"};
    if (found->hints.sound_never_agrees)
        hints[count++] = (rtr_remedy){"ignore", "audio", "emulators seldom make the very same samples"};
    return count;
}
