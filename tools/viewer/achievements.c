#include "tools/viewer/achievements.h"

#include "cheevos/report/report.h"
#include "tools/viewer/request.h"
#include "tools/viewer/sets.h"
#include "trace/base/text.h"
#include "trace/read/absence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *view_size_name(rtr_size size)
{
    static const char *const names[] = {"bit0", "bit1",  "bit2",     "bit3",       "bit4",  "bit5",
                                        "bit6", "bit7",  "lower4",   "upper4",     "u8",    "u16",
                                        "u24",  "u32",   "u16be",    "u24be",      "u32be", "bitcount",
                                        "f32",  "f32be", "double32", "double32be", "mbf32", "mbf32le"};
    _Static_assert(RTR_COUNT(names) == RTR_SIZE_MBF32_LE + 1, "a name for each size");
    return names[size];
}

json_t *view_number_json(rtr_number number)
{
    if (!number.is_float)
        return json_integer(number.bits);
    double value = rtr_number_float(number);
    return isfinite(value) ? json_real(value) : json_sprintf("%g", value);
}

void view_cheevos_release_trace(view_cheevos *cheevos)
{
    if (!cheevos)
        return;
    rtr_run_close(cheevos->run);
    cheevos->run = NULL;
}

void view_cheevos_free(view_cheevos *cheevos)
{
    if (!cheevos)
        return;
    view_cheevos_release_trace(cheevos);
    rtr_evaluator_close(cheevos->evaluator);
    rtr_set_free(cheevos->set);
    rtr_words_free(&cheevos->files);
    free(cheevos);
}

static bool reload_set(view_library *library, view_entry *entry, rtr_error *error)
{
    view_cheevos *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return rtr_fail_memory(error);
    bool ok = view_find_set_files(library, entry, &fresh->files, &fresh->stamp, error);
    bool changed = !entry->cheevos || entry->cheevos->stamp != fresh->stamp;
    rtr_evaluator_desc everything = {.achievements = true, .presence = true};
    ok = ok && (!changed || (view_load_set(library, &fresh->files, &fresh->set, error) &&
                             rtr_evaluator_open(fresh->set, &everything, &fresh->evaluator, error)));
    view_cheevos_free(ok && changed ? entry->cheevos : fresh);
    if (ok && changed)
        entry->cheevos = fresh;
    return ok;
}

bool view_cheevos_update(view_library *library, view_entry *entry, rtr_error *error)
{
    if (!reload_set(library, entry, error))
        return false;
    view_cheevos *cheevos = entry->cheevos;
    if (cheevos->contents == entry->contents)
        return true;
    bool ok = rtr_evaluator_run(cheevos->evaluator, entry->trace, NULL, error);
    cheevos->contents = ok ? entry->contents : 0;
    return ok;
}

const rtr_timeline *view_cheevos_timeline(const view_cheevos *cheevos, const char *id, rtr_error *error)
{
    const rtr_results *results = rtr_evaluator_results(cheevos->evaluator);
    uint64_t number;
    for (size_t i = 0; rtr_text_to_u64(id, &number) && i < results->achievement_count; i++)
        if (results->achievements[i].achievement->asset.id == number)
            return &results->achievements[i];
    rtr_fail(error, RTR_ERROR_NOT_FOUND, "the set has no achievement with the id '%s'", id);
    return NULL;
}

static json_t *unknown_json(const rtr_trace *trace, const rtr_timeline *timeline)
{
    json_t *unknown = rtr_unknown_trigger_json(timeline);
    if (!unknown)
        return NULL;
    rtr_absence absence = rtr_trace_absence(trace, timeline->unknown_address);
    if (*absence.text)
        json_object_set_new(unknown, "absence", view_text(absence.text));
    return unknown;
}

static json_t *achievement_json(const rtr_trace *trace, const rtr_timeline *timeline)
{
    const rtr_achievement *achievement = timeline->achievement;
    return json_pack("{s:I, s:o, s:o, s:o*, s:o, s:o}", "id", (json_int_t)achievement->asset.id, "title",
                     view_text(achievement->asset.title), "description", view_text(achievement->asset.description),
                     "unknown", unknown_json(trace, timeline), "triggered_frame",
                     timeline->triggered ? view_integer(timeline->triggered_frame) : json_null(), "measured_target",
                     achievement->trigger.measures ? json_integer(achievement->trigger.measured_target) : json_null());
}

json_t *view_set_json(const view_cheevos *cheevos, const rtr_trace *trace)
{
    const rtr_results *results = rtr_evaluator_results(cheevos->evaluator);
    json_t *files = json_array();
    json_t *problems = json_array();
    json_t *achievements = json_array();
    for (size_t i = 0; i < cheevos->files.count; i++)
        json_array_append_new(files, view_text(rtr_path_name(cheevos->files.items[i])));
    for (size_t i = 0; i < cheevos->set->problems.count; i++)
        json_array_append_new(problems, view_text(cheevos->set->problems.items[i]));
    for (size_t i = 0; i < results->achievement_count; i++)
        json_array_append_new(achievements, achievement_json(trace, &results->achievements[i]));
    return json_pack("{s:o, s:o, s:o, s:o}", "version", view_version(cheevos->stamp), "files", files, "problems",
                     problems, "achievements", achievements);
}

static json_t *operand_json(const rtr_operand *operand)
{
    static const char *const kinds[] = {"integer", "float", "recall", "memory", "delta", "prior", "bcd", "inverted"};
    if (rtr_operand_reads(operand))
        return json_pack("{s:s, s:s, s:I}", "kind", kinds[operand->kind], "size", view_size_name(operand->size),
                         "address", (json_int_t)operand->value);
    return json_pack("{s:s, s:o}", "kind", kinds[operand->kind], "value",
                     view_number_json((rtr_number){operand->value, operand->kind == RTR_OPERAND_FLOAT}));
}

static json_t *condition_json(const rtr_achievement *achievement, const rtr_condition *condition)
{
    static const char *const signs[] = {"", "*", "/", "%", "+", "-", "&", "^", "=", "!=", "<", "<=", ">", ">="};
    return json_pack("{s:o, s:I, s:s, s:o, s:s, s:o, s:I, s:b, s:o}", "text",
                     rtr_json_text(achievement->trigger.text + condition->offset, condition->length), "group",
                     (json_int_t)condition->group, "flag", rtr_flag_name(condition->flag), "left",
                     operand_json(&condition->left), "operator", signs[condition->op], "right",
                     condition->op == RTR_OP_NONE ? json_null() : operand_json(&condition->right), "target",
                     (json_int_t)condition->target, "computes", rtr_flag_computes(condition->flag), "history",
                     json_array());
}

static bool same_status(const rtr_condition_status *a, const rtr_condition_status *b)
{
    return a->is_true == b->is_true && a->verdict == b->verdict && a->hits == b->hits && a->left.bits == b->left.bits &&
           a->right.bits == b->right.bits && a->unknown.left == b->unknown.left &&
           a->unknown.right == b->unknown.right && a->unknown.truth == b->unknown.truth &&
           a->unknown.hits == b->unknown.hits;
}

static json_t *number_if_known(rtr_number number, bool is_unknown)
{
    return is_unknown ? json_string("unknown") : view_number_json(number);
}

static json_t *status_json(const rtr_condition_status *status)
{
    static const char *const verdicts[] = {"skipped", "unmet", "met", "unknown"};
    json_t *truth = status->unknown.truth ? json_string("unknown") : json_boolean(status->is_true);
    return json_pack("{s:o, s:s, s:o, s:o, s:o}", "true", truth, "verdict", verdicts[status->verdict], "hits",
                     number_if_known((rtr_number){.bits = status->hits}, status->unknown.hits), "left",
                     number_if_known(status->left, status->unknown.left), "right",
                     number_if_known(status->right, status->unknown.right));
}

static bool add_histories(rtr_run *run, rtr_slice frames, json_t *conditions, rtr_error *error)
{
    size_t count = json_array_size(conditions);
    rtr_condition_status *last = calloc(count + 1, sizeof *last);
    if (!last)
        return rtr_fail_memory(error);
    bool ok = true;
    for (uint64_t frame = frames.from; ok && frame <= frames.to; frame++) {
        const rtr_condition_status *statuses;
        ok = rtr_run_inspect(run, frame, &statuses, error);
        for (size_t i = 0; ok && i < count; i++) {
            if (frame > frames.from && same_status(&last[i], &statuses[i]))
                continue;
            last[i] = statuses[i];
            view_history_add(json_object_get(json_array_get(conditions, i), "history"), frame, status_json(&last[i]));
        }
    }
    free(last);
    return ok;
}

bool view_conditions_json(view_entry *entry, const char *id, rtr_slice frames, json_t **conditions, rtr_error *error)
{
    view_cheevos *cheevos = entry->cheevos;
    const rtr_timeline *timeline = view_cheevos_timeline(cheevos, id, error);
    if (!timeline)
        return false;
    const rtr_achievement *achievement = timeline->achievement;
    if (cheevos->run && rtr_run_timeline(cheevos->run)->achievement != achievement)
        view_cheevos_release_trace(cheevos);
    rtr_run_desc whole = {.allows_unknown = true};
    if (!cheevos->run &&
        !rtr_run_open_with(cheevos->set, achievement->asset.id, entry->trace, &whole, &cheevos->run, error))
        return false;
    *conditions = json_array();
    for (size_t i = 0; i < achievement->trigger.conditions.count; i++)
        json_array_append_new(*conditions, condition_json(achievement, &achievement->trigger.conditions.items[i]));
    return add_histories(cheevos->run, frames, *conditions, error);
}
