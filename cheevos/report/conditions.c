#include "cheevos/report/conditions.h"

#include "cheevos/operand_notes.h"

#include <math.h>

static const rtr_condition *condition_at(const rtr_listing *listing, size_t index)
{
    return &listing->logic->conditions.items[index];
}

static bool can_stop_its_group(const rtr_listing *listing, size_t index)
{
    rtr_flag flag = condition_at(listing, index)->flag;
    return rtr_flag_ends_chain(flag) && !(listing->is_value && flag == RTR_FLAG_MEASURED);
}

static bool stops_its_group(const rtr_listing *listing, size_t index)
{
    rtr_flag flag = condition_at(listing, index)->flag;
    bool must_be_false = flag == RTR_FLAG_PAUSE_IF || flag == RTR_FLAG_RESET_IF;
    return can_stop_its_group(listing, index) &&
           listing->statuses[index].verdict == (must_be_false ? RTR_VERDICT_MET : RTR_VERDICT_UNMET);
}

static bool has_true_alt(const rtr_listing *listing)
{
    uint32_t stopped = 0;
    for (size_t i = 0, last_stopped = 0; i < listing->logic->conditions.count; i++) {
        if (condition_at(listing, i)->group != last_stopped && stops_its_group(listing, i)) {
            last_stopped = condition_at(listing, i)->group;
            stopped++;
        }
    }
    return stopped + 1 < listing->logic->group_count;
}

static bool outweighs_alts(const rtr_listing *listing, size_t index)
{
    const rtr_condition *written = condition_at(listing, index);
    return listing->is_value || !written->group || written->flag == RTR_FLAG_RESET_IF;
}

bool rtr_listing_holds_back(const rtr_listing *listing, size_t condition)
{
    return stops_its_group(listing, condition) && (outweighs_alts(listing, condition) || !has_true_alt(listing));
}

void rtr_listing_mark_obstacles(const rtr_listing *listing, bool *holds_back)
{
    bool needs_alt = !has_true_alt(listing);
    for (size_t i = 0; i < listing->logic->conditions.count; i++)
        holds_back[i] = stops_its_group(listing, i) && (outweighs_alts(listing, i) || needs_alt);
}

static bool may_hold_back(const rtr_listing *listing, size_t index)
{
    return can_stop_its_group(listing, index) && listing->statuses[index].verdict == RTR_VERDICT_UNKNOWN;
}

static bool repeats_left_side(const rtr_condition *condition, size_t side)
{
    return side && rtr_operand_reads(&condition->left) && condition->left.value == condition->right.value;
}

static rtr_operand_note note_of(const rtr_listing *listing, size_t index, size_t side)
{
    return rtr_note_of_operand(listing->notes, listing->logic, index, side, listing->statuses[index].followed[side]);
}

void rtr_put_number(rtr_number number, bool is_unknown, rtr_buffer *text)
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

/* Where a pointer led, and what the notes say. */
static void put_side(const rtr_listing *listing, size_t index, size_t side, size_t column, rtr_buffer *text)
{
    rtr_followed followed = listing->statuses[index].followed[side];
    rtr_operand_note found = note_of(listing, index, side);
    if (!followed.has_pointer && !found.note)
        return;
    pad_to(text, column);
    if (followed.is_unknown)
        rtr_buffer_printf(text, "at ?");
    else if (followed.has_pointer)
        rtr_buffer_printf(text, "at 0x%04x", followed.address);
    if (followed.has_pointer && found.note)
        rtr_buffer_printf(text, ": ");
    if (found.member)
        rtr_buffer_put(text, found.member, found.member_length);
    else if (found.note)
        rtr_buffer_printf(text, "%s", found.note->label);
}

static void put_condition(const rtr_listing *listing, size_t index, const char *lead, rtr_buffer *text)
{
    enum { VALUES_COLUMN = 36, HITS_COLUMN = 62, NOTE_COLUMN = 78 };
    const rtr_condition *condition = condition_at(listing, index);
    const rtr_condition_status *status = &listing->statuses[index];
    size_t line = text->size;
    rtr_buffer_printf(text, "%s%3zu  %.*s", lead, index + 1, (int)condition->length,
                      listing->logic->text + condition->offset);
    pad_to(text, line + VALUES_COLUMN);
    rtr_put_number(status->left, status->unknown.left, text);
    if (rtr_operator_compares(condition->op)) {
        rtr_buffer_printf(text, " %s ", rtr_comparison_sign(condition->op));
        rtr_put_number(status->right, status->unknown.right, text);
        const char *truth = status->is_true ? "true" : "false";
        rtr_buffer_printf(text, " is %s", status->unknown.truth ? "unknown" : truth);
    }
    if (condition->target) {
        pad_to(text, line + HITS_COLUMN);
        rtr_put_number((rtr_number){.bits = status->hits}, status->unknown.hits, text);
        /* A value's Measured counts without end. */
        rtr_buffer_printf(text, condition->target == UINT32_MAX ? " hits" : " of %u hits", condition->target);
    }
    for (size_t side = 0; side < 2 && !repeats_left_side(condition, side); side++)
        put_side(listing, index, side, line + NOTE_COLUMN, text);
    rtr_buffer_put_byte(text, '\n');
}

static void put_group_name(const rtr_listing *listing, uint32_t group, rtr_buffer *text)
{
    if (listing->is_value)
        rtr_buffer_printf(text, "Group %u\n", group + 1);
    else
        rtr_buffer_printf(text, group ? "Alt %u\n" : "Core\n", group);
}

void rtr_listing_put(const rtr_listing *listing, bool has_title, rtr_buffer *text)
{
    for (size_t i = 0; i < listing->logic->conditions.count; i++) {
        uint32_t group = condition_at(listing, i)->group;
        bool opens_group = !i || group != condition_at(listing, i - 1)->group;
        if (opens_group && (!has_title || listing->logic->group_count > 1)) {
            rtr_buffer_printf(text, has_title ? "  " : "\n");
            put_group_name(listing, group, text);
        }
        const char *doubt = may_hold_back(listing, i) ? "? " : "  ";
        put_condition(listing, i, rtr_listing_holds_back(listing, i) ? "> " : doubt, text);
    }
}

void rtr_listing_put_obstacles(const rtr_listing *listing, rtr_buffer *text)
{
    const rtr_condition *conditions = listing->logic->conditions.items;
    for (size_t i = 0; i < listing->logic->conditions.count; i++) {
        if (!rtr_listing_holds_back(listing, i) && !may_hold_back(listing, i))
            continue;
        /* The comparisons that feed it are part of the cause. */
        size_t first = i;
        while (first && conditions[first - 1].group == conditions[i].group &&
               !rtr_flag_ends_chain(conditions[first - 1].flag))
            first--;
        for (; first <= i; first++)
            if (!rtr_flag_computes(conditions[first].flag))
                put_condition(listing, first, may_hold_back(listing, i) ? "? " : "  ", text);
    }
}

json_t *rtr_number_json(rtr_number number, bool is_unknown)
{
    if (is_unknown)
        return json_string("unknown");
    if (!number.is_float)
        return json_integer(number.bits);
    float value = rtr_number_float(number);
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *notes_json(const rtr_listing *listing, size_t index)
{
    json_t *notes = json_array();
    for (size_t side = 0; side < 2 && !repeats_left_side(condition_at(listing, index), side); side++) {
        rtr_operand_note found = note_of(listing, index, side);
        if (!found.note)
            continue;
        json_t *member = found.member ? rtr_json_text(found.member, found.member_length) : NULL;
        json_array_append_new(notes, json_pack("{sI so so*}", "address", (json_int_t)found.note->address, "text",
                                               rtr_json_string(found.note->text), "member", member));
    }
    return notes;
}

static json_t *followed_json(rtr_followed followed)
{
    return followed.has_pointer ? rtr_number_json((rtr_number){.bits = followed.address}, followed.is_unknown) : NULL;
}

static json_t *condition_json(const rtr_listing *listing, size_t index)
{
    const rtr_condition *condition = condition_at(listing, index);
    const rtr_condition_status *status = &listing->statuses[index];
    json_t *right = condition->op ? rtr_number_json(status->right, status->unknown.right) : json_null();
    json_t *truth = status->unknown.truth ? json_string("unknown") : json_boolean(status->is_true);
    json_t *hits = rtr_number_json((rtr_number){.bits = status->hits}, status->unknown.hits);
    return json_pack(
        "{sI si so ss so so so* so* so so sI sb so}", "number", (json_int_t)index + 1, "group", (int)condition->group,
        "text", rtr_json_text(listing->logic->text + condition->offset, condition->length), "flag",
        rtr_flag_name(condition->flag), "left", rtr_number_json(status->left, status->unknown.left), "right", right,
        "left_address", followed_json(status->followed[0]), "right_address", followed_json(status->followed[1]), "true",
        truth, "hits", hits, "target", (json_int_t)condition->target, "holds_back",
        rtr_listing_holds_back(listing, index), "notes", notes_json(listing, index));
}

json_t *rtr_listing_json(const rtr_listing *listing)
{
    json_t *conditions = json_array();
    for (size_t i = 0; i < listing->logic->conditions.count; i++)
        json_array_append_new(conditions, condition_json(listing, i));
    return conditions;
}
