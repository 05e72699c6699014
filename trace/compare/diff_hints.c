#include "trace/compare/diff_hints.h"

#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <string.h>

static bool describes_machine(const char *key)
{
    return strcmp(key, RTR_KEY_CORE_NAME) == 0 || strcmp(key, RTR_KEY_CORE_HASH) == 0 ||
           strncmp(key, RTR_KEY_OPTION_PREFIX, strlen(RTR_KEY_OPTION_PREFIX)) == 0;
}

/* A trace that names no core is from an emulator of somebody's own. */
static bool may_be_other_machine(const rtr_trace *trace, const rtr_trace *other)
{
    const rtr_header *header = rtr_trace_header(trace);
    for (const rtr_property *item = header->properties.items; item != RTR_ARRAY_END(header->properties); item++)
        if (describes_machine(item->key) && !rtr_trace_property_is(other, item->key, item->value))
            return true;
    return !rtr_trace_property(trace, RTR_KEY_CORE_NAME);
}

static bool differs_to_the_end(const rtr_diff *diff, const char *name)
{
    for (const rtr_column_divergence *item = diff->columns.items; item != RTR_ARRAY_END(diff->columns); item++)
        if (strcmp(rtr_trace_column_name(diff->traces[0], item->where.column), name) == 0)
            return item->where.last_frame == diff->to;
    return false;
}

/* One frame is enough to see which bytes start unlike, and to find a shift. */
static bool try_first_frame(rtr_trace *a, rtr_trace *b, rtr_diff_desc desc, const rtr_diff *diff, rtr_diff *trial,
                            rtr_error *error)
{
    desc.has_span = true;
    desc.from = desc.to = diff->from;
    desc.compare_pictures = NULL;
    return rtr_diff_run(a, b, &desc, trial, error);
}

bool rtr_diff_find_hints(rtr_trace *a, rtr_trace *b, const rtr_diff_desc *desc, const rtr_diff *diff,
                         rtr_diff_hints *hints, rtr_error *error)
{
    *hints = (rtr_diff_hints){0};
    if (!diff->differs || diff->of_logs || (!may_be_other_machine(a, b) && !may_be_other_machine(b, a)))
        return true;
    hints->pictures_never_agree = !desc->compare_pictures && differs_to_the_end(diff, RTR_NAME_PICTURE);
    hints->sound_never_agrees = differs_to_the_end(diff, RTR_NAME_AUDIO);
    if (!diff->range_count)
        return true;
    rtr_diff trial = {0};
    rtr_diff_desc other = *desc;
    other.shift = diff->shift;
    other.finds_shift = false;
    other.written_only = true;
    bool ok = desc->written_only || try_first_frame(a, b, other, diff, &trial, error);
    hints->unwritten_bytes = trial.unwritten_bytes;
    rtr_diff_free(&trial);
    if (!ok || desc->shift || desc->finds_shift)
        return ok;
    other = *desc;
    other.finds_shift = true;
    rtr_error cause;
    if (try_first_frame(a, b, other, diff, &trial, &cause))
        hints->shift = trial.shift;
    rtr_diff_free(&trial);
    return true;
}
