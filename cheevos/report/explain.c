#include "cheevos/report/explain.h"

#include "cheevos/report/report.h"

#include <inttypes.h>

/* An achievement after one frame. */
typedef struct moment {
    const rtr_notes *notes;
    const rtr_achievement *achievement;
    const rtr_condition *conditions;
    const rtr_condition_status *statuses;
    size_t count;
    uint64_t frame;
    rtr_state state;
    int64_t measured;
} moment;

static bool look_at(const rtr_set *set, rtr_run *run, uint64_t frame, moment *now, rtr_error *error)
{
    const rtr_timeline *timeline = rtr_run_timeline(run);
    const rtr_achievement *achievement = timeline->achievement;
    *now = (moment){.notes = &set->notes,
                    .achievement = achievement,
                    .conditions = achievement->trigger.conditions.items,
                    .count = achievement->trigger.conditions.count,
                    .frame = frame,
                    .state = rtr_state_of(rtr_result_at(&timeline->reported, frame)),
                    .measured = rtr_result_at(&timeline->measured, frame)};
    return rtr_run_inspect(run, frame, &now->statuses, error);
}

static bool stops_its_group(const moment *now, size_t index)
{
    rtr_flag flag = now->conditions[index].flag;
    bool must_be_false = flag == RTR_FLAG_PAUSE_IF || flag == RTR_FLAG_RESET_IF;
    return rtr_flag_ends_chain(flag) &&
           now->statuses[index].verdict == (must_be_false ? RTR_VERDICT_MET : RTR_VERDICT_UNMET);
}

static bool has_true_alt(const moment *now)
{
    uint32_t stopped = 0;
    for (size_t i = 0, last_stopped = 0; i < now->count; i++) {
        if (now->conditions[i].group != last_stopped && stops_its_group(now, i)) {
            last_stopped = now->conditions[i].group;
            stopped++;
        }
    }
    return stopped + 1 < now->achievement->trigger.group_count;
}

static bool holds_back(const moment *now, size_t index)
{
    const rtr_condition *condition = &now->conditions[index];
    return stops_its_group(now, index) &&
           (!condition->group || condition->flag == RTR_FLAG_RESET_IF || !has_true_alt(now));
}

static bool may_hold_back(const moment *now, size_t index)
{
    return rtr_flag_ends_chain(now->conditions[index].flag) && now->statuses[index].verdict == RTR_VERDICT_UNKNOWN;
}

/* The side is 0 or 1. Behind AddAddress an address is only an offset, and has no note. */
static const rtr_note *note_of(const moment *now, size_t index, size_t side)
{
    const rtr_condition *condition = &now->conditions[index];
    const rtr_operand *operand = side ? &condition->right : &condition->left;
    bool repeats = side && rtr_operand_reads(&condition->left) && condition->left.value == operand->value;
    bool is_offset = index && condition[-1].flag == RTR_FLAG_ADD_ADDRESS;
    return rtr_operand_reads(operand) && !is_offset && !repeats ? rtr_notes_find(now->notes, operand->value) : NULL;
}

static void put_number(rtr_number number, bool is_unknown, rtr_buffer *text)
{
    if (is_unknown)
        rtr_buffer_printf(text, "?");
    else if (number.is_float)
        rtr_buffer_printf(text, "%g", rtr_number_float(number));
    else
        rtr_buffer_printf(text, "%u", number.bits);
}

static void pad_to(rtr_buffer *text, size_t size)
{
    rtr_buffer_printf(text, "%*s", (int)(size > text->size + 1 ? size - text->size : 2), "");
}

static void put_condition(const moment *now, size_t index, const char *lead, rtr_buffer *text)
{
    enum { VALUES_COLUMN = 36, HITS_COLUMN = 62, NOTE_COLUMN = 78 };
    const rtr_condition *condition = &now->conditions[index];
    const rtr_condition_status *status = &now->statuses[index];
    size_t line = text->size;
    rtr_buffer_printf(text, "%s%3zu  %.*s", lead, index + 1, (int)condition->length,
                      now->achievement->trigger.text + condition->offset);
    pad_to(text, line + VALUES_COLUMN);
    put_number(status->left, status->unknown.left, text);
    if (rtr_operator_compares(condition->op)) {
        rtr_buffer_printf(text, " %s ", rtr_comparison_sign(condition->op));
        put_number(status->right, status->unknown.right, text);
        const char *truth = status->is_true ? "true" : "false";
        rtr_buffer_printf(text, " is %s", status->unknown.truth ? "unknown" : truth);
    }
    if (condition->target) {
        pad_to(text, line + HITS_COLUMN);
        put_number((rtr_number){.bits = status->hits}, status->unknown.hits, text);
        rtr_buffer_printf(text, " of %u hits", condition->target);
    }
    for (size_t side = 0; side < 2; side++) {
        const rtr_note *note = note_of(now, index, side);
        if (note) {
            pad_to(text, line + NOTE_COLUMN);
            rtr_buffer_printf(text, "%s", note->label);
        }
    }
    rtr_buffer_put_byte(text, '\n');
}

bool rtr_explain_obstacles(const rtr_set *set, rtr_run *run, uint64_t frame, rtr_buffer *text, rtr_error *error)
{
    moment now;
    if (!look_at(set, run, frame, &now, error))
        return false;
    if (now.state == RTR_STATE_WAITING)
        rtr_buffer_printf(text, "  it has been true from the start, and must be false once before it can trigger\n");
    for (size_t i = 0; i < now.count; i++) {
        if (!holds_back(&now, i) && !may_hold_back(&now, i))
            continue;
        /* The comparisons that feed it are part of the cause. */
        size_t first = i;
        while (first && now.conditions[first - 1].group == now.conditions[i].group &&
               !rtr_flag_ends_chain(now.conditions[first - 1].flag))
            first--;
        for (; first <= i; first++)
            if (!rtr_flag_computes(now.conditions[first].flag))
                put_condition(&now, first, may_hold_back(&now, i) ? "? " : "  ", text);
    }
    return true;
}

static json_t *number_json(rtr_number number, bool is_unknown)
{
    if (is_unknown)
        return json_string("unknown");
    return number.is_float ? json_real(rtr_number_float(number)) : json_integer(number.bits);
}

static json_t *condition_json(const moment *now, size_t index)
{
    const rtr_condition *condition = &now->conditions[index];
    const rtr_condition_status *status = &now->statuses[index];
    json_t *notes = json_array();
    for (size_t side = 0; side < 2; side++) {
        const rtr_note *note = note_of(now, index, side);
        if (note)
            json_array_append_new(
                notes, json_pack("{sI so}", "address", (json_int_t)note->address, "text", rtr_json_string(note->text)));
    }
    json_t *truth = status->unknown.truth ? json_string("unknown") : json_boolean(status->is_true);
    return json_pack("{sI si so ss so? so? so so sI sb so}", "number", (json_int_t)index + 1, "group",
                     (int)condition->group, "text",
                     rtr_json_text(now->achievement->trigger.text + condition->offset, condition->length), "flag",
                     rtr_flag_name(condition->flag), "left", number_json(status->left, status->unknown.left), "right",
                     condition->op ? number_json(status->right, status->unknown.right) : NULL, "true", truth, "hits",
                     number_json((rtr_number){.bits = status->hits}, status->unknown.hits), "target",
                     (json_int_t)condition->target, "holds_back", holds_back(now, index), "notes", notes);
}

bool rtr_explain_json(const rtr_set *set, rtr_run *run, uint64_t frame, json_t **json, rtr_error *error)
{
    moment now;
    if (!look_at(set, run, frame, &now, error))
        return false;
    const rtr_timeline *timeline = rtr_run_timeline(run);
    json_t *conditions = json_array();
    for (size_t i = 0; i < now.count; i++)
        json_array_append_new(conditions, condition_json(&now, i));
    json_t *measured = now.achievement->trigger.measures ? rtr_result_json(now.measured) : json_null();
    *json = json_pack("{sI so sI ss so so* so so}", "id", (json_int_t)now.achievement->asset.id, "title",
                      rtr_json_string(now.achievement->asset.title), "frame", (json_int_t)frame, "state",
                      rtr_state_name(now.state), "triggered_frame", rtr_trigger_frame_json(timeline), "unknown",
                      rtr_unknown_trigger_json(timeline), "measured", measured, "conditions", conditions);
    return *json || rtr_fail_memory(error);
}

static void put_heading(const moment *now, const rtr_timeline *timeline, rtr_buffer *text)
{
    const rtr_achievement *achievement = now->achievement;
    rtr_buffer_printf(text, "%u %s\nAt frame %" PRIu64 " it is %s", achievement->asset.id, achievement->asset.title,
                      now->frame, rtr_state_name(now->state));
    if (achievement->trigger.measures && !rtr_is_unknown(now->measured) && now->measured != RTR_MEASURED_UNKNOWN)
        rtr_buffer_printf(text, ", measuring %" PRId64 " of %u", now->measured, achievement->trigger.measured_target);
    if (timeline->trigger_is_unknown)
        rtr_buffer_printf(text, ". Whether it triggers at frame %" PRIu64 " is unknown: 0x%04x was never recorded.\n",
                          timeline->triggered_frame, timeline->unknown_address);
    else if (timeline->triggered)
        rtr_buffer_printf(text, ". It triggers at frame %" PRIu64 ".\n", timeline->triggered_frame);
    else
        rtr_buffer_printf(text, ". It never triggers.\n");
}

bool rtr_explain_text(const rtr_set *set, rtr_run *run, uint64_t frame, rtr_buffer *text, rtr_error *error)
{
    moment now;
    if (!look_at(set, run, frame, &now, error))
        return false;
    put_heading(&now, rtr_run_timeline(run), text);
    for (size_t i = 0; i < now.count; i++) {
        uint32_t group = now.conditions[i].group;
        if (!i || group != now.conditions[i - 1].group)
            rtr_buffer_printf(text, group ? "\nAlt %u\n" : "\nCore\n", group);
        const char *doubt = may_hold_back(&now, i) ? "? " : "  ";
        put_condition(&now, i, holds_back(&now, i) ? "> " : doubt, text);
    }
    if (now.state != RTR_STATE_TRIGGERED && now.state != RTR_STATE_INACTIVE) {
        rtr_buffer_printf(text, "\nHeld back by\n");
        if (!rtr_explain_obstacles(set, run, frame, text, error))
            return false;
    }
    return rtr_buffer_check(text, error);
}
