/* A subject's triggers and values, and each of their conditions, frame by frame. */
#include "cheevos/report/conditions.h"

#include "cheevos/operand_notes.h"
#include "tools/viewer/achievements.h"
#include "tools/viewer/request.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What a condition's history last said. */
typedef struct said {
    rtr_condition_status status;
    bool holds_back;
} said;

typedef struct account {
    const view_subject *subject;
    const rtr_notes *notes;
    uint64_t first_frame;
    json_t *sections;
    json_t *conditions;
    rtr_logic_result *results; /* for each section, as last said */
    said *statuses;            /* for each condition */
    bool *obstacles;
} account;

const char *view_size_name(rtr_size size)
{
    static const char *const names[] = {"bit0", "bit1",  "bit2",     "bit3",       "bit4",  "bit5",
                                        "bit6", "bit7",  "lower4",   "upper4",     "u8",    "u16",
                                        "u24",  "u32",   "u16be",    "u24be",      "u32be", "bitcount",
                                        "f32",  "f32be", "double32", "double32be", "mbf32", "mbf32le"};
    _Static_assert(RTR_COUNT(names) == RTR_SIZE_MBF32_LE + 1, "a name for each size");
    return names[size];
}

static json_t *number_json(rtr_number number, bool is_unknown)
{
    if (!is_unknown && number.is_float && !isfinite(rtr_number_float(number)))
        return json_sprintf("%g", rtr_number_float(number));
    return rtr_number_json(number, is_unknown);
}

static json_t *operand_json(const rtr_operand *operand)
{
    static const char *const kinds[] = {"integer", "float", "recall", "memory", "delta", "prior", "bcd", "inverted"};
    if (rtr_operand_reads(operand))
        return json_pack("{s:s, s:s, s:I}", "kind", kinds[operand->kind], "size", view_size_name(operand->size),
                         "address", (json_int_t)operand->value);
    return json_pack("{s:s, s:o}", "kind", kinds[operand->kind], "value",
                     number_json((rtr_number){operand->value, operand->kind == RTR_OPERAND_FLOAT}, false));
}

static json_t *condition_json(const rtr_logic *logic, const rtr_condition *condition, size_t section)
{
    static const char *const signs[] = {"", "*", "/", "%", "+", "-", "&", "^", "=", "!=", "<", "<=", ">", ">="};
    return json_pack("{s:o, s:I, s:I, s:s, s:o, s:s, s:o, s:I, s:b, s:[]}", "text",
                     rtr_json_text(logic->text + condition->offset, condition->length), "section", (json_int_t)section,
                     "group", (json_int_t)condition->group, "flag", rtr_flag_name(condition->flag), "left",
                     operand_json(&condition->left), "operator", signs[condition->op], "right",
                     condition->op == RTR_OP_NONE ? json_null() : operand_json(&condition->right), "target",
                     (json_int_t)condition->target, "computes", rtr_flag_computes(condition->flag), "history");
}

/* Its place is in the terms of a lint finding. */
static void add_section(account *story, json_t *place, const rtr_section *section)
{
    const rtr_logic *logic = section->logic;
    size_t index = json_array_size(story->sections);
    json_object_set_new(place, "is_value", json_boolean(section->is_value));
    json_object_set_new(place, "history", json_array());
    json_array_append_new(story->sections, place);
    for (size_t i = 0; i < logic->conditions.count; i++)
        json_array_append_new(story->conditions, condition_json(logic, &logic->conditions.items[i], index));
}

static json_t *wording_json(const rtr_display *display)
{
    rtr_buffer text = {0};
    for (const rtr_display_part *part = display->parts.items; part != RTR_ARRAY_END(display->parts); part++) {
        if (part->kind == RTR_PART_TEXT)
            rtr_buffer_printf(&text, "%s", part->text);
        else
            rtr_buffer_printf(&text, "@%s", part->lookup ? part->lookup->name : "");
    }
    return view_take_text(&text);
}

static void add_displays(account *story, const rtr_section *section)
{
    const rtr_presence *presence = &story->subject->cheevos->set->presence;
    for (size_t i = 0; i < presence->displays.count; i++) {
        const rtr_display *display = &presence->displays.items[i];
        json_int_t number = (json_int_t)i + 1;
        json_int_t macro = 0;
        add_section(story, json_pack("{s:I, s:o}", "display", number, "text", wording_json(display)), section++);
        for (const rtr_display_part *part = display->parts.items; part != RTR_ARRAY_END(display->parts); part++) {
            macro += part->kind != RTR_PART_TEXT;
            json_t *lookup = view_text(part->lookup ? part->lookup->name : NULL);
            add_section(story, json_pack("{s:I, s:I, s:o}", "display", number, "macro", macro, "text", lookup),
                        section++);
        }
    }
}

static void add_sections(account *story, const rtr_moment *moment)
{
    if (story->subject->timeline) {
        add_section(story, json_object(), moment->sections);
    } else if (story->subject->board) {
        for (rtr_board_part part = 0; part < RTR_BOARD_PART_COUNT; part++)
            add_section(story, json_pack("{s:s}", "part", rtr_board_part_name(part)), &moment->sections[part]);
    } else {
        add_displays(story, moment->sections);
    }
}

static bool same_result(rtr_logic_result a, rtr_logic_result b)
{
    return a.has_run == b.has_run && a.is_unknown == b.is_unknown && a.number.bits == b.number.bits;
}

static json_t *result_json(const account *story, const rtr_section *section)
{
    rtr_logic_result result = section->result;
    if (!result.has_run)
        return json_null();
    if (!section->is_value && !result.is_unknown)
        return json_boolean(result.number.bits);
    if (!story->subject->board || result.is_unknown)
        return number_json(result.number, result.is_unknown);
    rtr_buffer text = {0};
    rtr_value_format_put_signed(story->subject->board->format, (int32_t)rtr_number_unsigned(result.number), &text);
    return view_take_text(&text);
}

static bool same_followed(rtr_followed a, rtr_followed b)
{
    return a.has_pointer == b.has_pointer && a.is_unknown == b.is_unknown && a.address == b.address;
}

static bool same_status(const rtr_condition_status *a, const rtr_condition_status *b)
{
    return a->is_true == b->is_true && a->verdict == b->verdict && a->hits == b->hits && a->left.bits == b->left.bits &&
           a->right.bits == b->right.bits && a->unknown.left == b->unknown.left &&
           a->unknown.right == b->unknown.right && a->unknown.truth == b->unknown.truth &&
           a->unknown.hits == b->unknown.hits && same_followed(a->followed[0], b->followed[0]) &&
           same_followed(a->followed[1], b->followed[1]);
}

/* Where a pointer led one side, and what the notes say of that place. NULL without a pointer. */
static json_t *followed_json(const rtr_listing *listing, size_t index, size_t side)
{
    rtr_followed followed = listing->statuses[index].followed[side];
    if (!followed.has_pointer)
        return NULL;
    rtr_operand_note found = rtr_note_of_operand(listing->notes, listing->logic, index, side, followed);
    json_t *label = found.member ? rtr_json_text(found.member, found.member_length)
                                 : view_text(found.note ? found.note->label : "");
    return json_pack("{s:o, s:o}", "address", number_json((rtr_number){.bits = followed.address}, followed.is_unknown),
                     "label", label);
}

static json_t *cause_json(const rtr_trace *trace, const rtr_condition_status *status)
{
    if (status->unknown.left || status->unknown.right || status->unknown.truth)
        return view_unrecorded_json(trace, status->unknown.address);
    return status->unknown.hits ? view_unrecorded_json(trace, status->unknown.hits_address) : NULL;
}

static json_t *status_json(const account *story, const rtr_listing *listing, size_t index)
{
    static const char *const verdicts[] = {"skipped", "unmet", "met", "unknown"};
    const rtr_condition_status *status = &listing->statuses[index];
    json_t *truth = status->unknown.truth ? json_string("unknown") : json_boolean(status->is_true);
    return json_pack("{s:o, s:s, s:b, s:o, s:o, s:o, s:o*, s:o*, s:o*}", "true", truth, "verdict",
                     verdicts[status->verdict], "holds_back", story->obstacles[index], "hits",
                     number_json((rtr_number){.bits = status->hits}, status->unknown.hits), "left",
                     number_json(status->left, status->unknown.left), "right",
                     number_json(status->right, status->unknown.right), "left_pointer",
                     followed_json(listing, index, 0), "right_pointer", followed_json(listing, index, 1), "cause",
                     cause_json(story->subject->entry->trace, status));
}

static void add_to_history(const json_t *list, size_t index, uint64_t frame, json_t *value)
{
    view_history_add(json_object_get(json_array_get(list, index), "history"), frame, value);
}

/* A leaderboard waits only for its start, or else for its submit. */
static bool is_awaited(const account *story, const rtr_moment *moment, size_t section)
{
    if (!story->subject->board)
        return true;
    if (moment->board_state == RTR_BOARD_RUNNING)
        return section >= RTR_BOARD_SUBMIT;
    return moment->board_state == RTR_BOARD_READY && section == RTR_BOARD_START;
}

static void add_changes(account *story, const rtr_moment *moment)
{
    bool is_first = moment->frame == story->first_frame;
    size_t place = 0;
    for (size_t i = 0; i < moment->section_count; i++) {
        const rtr_section *section = &moment->sections[i];
        if (is_first || !same_result(story->results[i], section->result))
            add_to_history(story->sections, i, moment->frame, result_json(story, section));
        story->results[i] = section->result;
        rtr_listing listing = {story->notes, section->logic, section->is_value, section->statuses};
        if (is_awaited(story, moment, i))
            rtr_listing_mark_obstacles(&listing, story->obstacles);
        else
            memset(story->obstacles, 0, section->logic->conditions.count * sizeof *story->obstacles);
        for (size_t j = 0; j < section->logic->conditions.count; j++, place++) {
            said *last = &story->statuses[place];
            if (is_first || last->holds_back != story->obstacles[j] ||
                !same_status(&last->status, &listing.statuses[j]))
                add_to_history(story->conditions, place, moment->frame, status_json(story, &listing, j));
            *last = (said){listing.statuses[j], story->obstacles[j]};
        }
    }
}

static bool add_histories(account *story, uint64_t last_frame, rtr_error *error)
{
    if (!story->results || !story->statuses || !story->obstacles)
        return rtr_fail_memory(error);
    for (uint64_t frame = story->first_frame; frame <= last_frame; frame++) {
        const rtr_moment *moment;
        if (!view_subject_at(story->subject, frame, &moment, error))
            return false;
        add_changes(story, moment);
    }
    return true;
}

bool view_add_conditions(const view_subject *subject, rtr_slice frames, json_t *object, rtr_error *error)
{
    const rtr_moment *moment;
    if (!view_subject_at(subject, frames.from, &moment, error))
        return false;
    account story = {.subject = subject,
                     .notes = &subject->entry->cheevos->set->notes,
                     .first_frame = frames.from,
                     .sections = json_array(),
                     .conditions = json_array()};
    add_sections(&story, moment);
    size_t count = json_array_size(story.conditions);
    story.results = calloc(moment->section_count, sizeof *story.results);
    story.statuses = calloc(count + 1, sizeof *story.statuses);
    story.obstacles = calloc(count + 1, sizeof *story.obstacles);
    bool ok = add_histories(&story, frames.to, error);
    json_object_set_new(object, "sections", story.sections);
    json_object_set_new(object, "conditions", story.conditions);
    free(story.results);
    free(story.statuses);
    free(story.obstacles);
    return ok;
}
