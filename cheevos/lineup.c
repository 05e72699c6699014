#include "cheevos/lineup.h"

#include "cheevos/display.h"
#include "cheevos/sightings.h"
#include "trace/base/reader.h"

#include <stdlib.h>
#include <string.h>

static rtr_stepper *add_stepper(rtr_lineup *lineup, const rtr_asset *owner, const rtr_logic *logic, bool is_value)
{
    rtr_stepper *stepper = &lineup->steppers[lineup->stepper_count];
    lineup->owners[lineup->stepper_count++] = owner;
    stepper->formula = (rtr_formula){.logic = logic, .is_value = is_value};
    return stepper;
}

static bool add_board(rtr_lineup *lineup, const rtr_leaderboard *leaderboard, rtr_board *board, rtr_error *error)
{
    rtr_stepper *parts[RTR_BOARD_PART_COUNT];
    for (size_t part = 0; part < RTR_BOARD_PART_COUNT; part++)
        parts[part] = add_stepper(lineup, &leaderboard->asset, &leaderboard->parts[part], part >= RTR_BOARD_VALUE);
    /* rcheevos begins a new group only for a value that has flags. */
    for (size_t part = RTR_BOARD_VALUE; part < RTR_BOARD_PART_COUNT; part++) {
        const rtr_logic *value = &leaderboard->parts[part];
        parts[part]->formula.carries_on = value->group_count && value->text[1] != ':';
    }
    *board = (rtr_board){.leaderboard = leaderboard, .parts = parts[0]};
    return rtr_steppers_init(parts, RTR_BOARD_PART_COUNT, &lineup->graph, error);
}

/* rcheevos reads a line's macros before its condition. */
static bool add_presence(rtr_lineup *lineup, const rtr_presence *presence, rtr_error *error)
{
    rtr_stepper **as_read = calloc(rtr_presence_stepper_count(presence), sizeof(rtr_stepper *));
    if (!as_read)
        return rtr_fail_memory(error);
    size_t count = 0;
    for (const rtr_display *line = presence->displays.items; line != RTR_ARRAY_END(presence->displays); line++) {
        rtr_stepper *condition = add_stepper(lineup, NULL, &line->condition, false);
        for (size_t part = 0; part < line->parts.count; part++)
            as_read[count++] = add_stepper(lineup, NULL, &line->parts.items[part].value, true);
        as_read[count++] = condition;
    }
    bool ok = rtr_steppers_init(as_read, count, &lineup->graph, error);
    free(as_read);
    return ok;
}

static bool add_steppers(rtr_lineup *lineup, const rtr_leaderboard *leaderboards, rtr_error *error)
{
    for (size_t i = 0; i < lineup->achievement_count; i++) {
        const rtr_achievement *achievement = &lineup->achievements[i];
        rtr_stepper *stepper = add_stepper(lineup, &achievement->asset, &achievement->trigger, false);
        if (!rtr_steppers_init(&stepper, 1, &lineup->graph, error))
            return false;
    }
    for (size_t i = 0; i < lineup->board_count; i++)
        if (!add_board(lineup, &leaderboards[i], &lineup->boards[i], error))
            return false;
    return !lineup->presence || add_presence(lineup, lineup->presence, error);
}

bool rtr_lineup_init(rtr_lineup *lineup, const rtr_set *set, const rtr_evaluator_desc *desc, rtr_error *error)
{
    *lineup = (rtr_lineup){.achievements = desc->only ? desc->only : set->achievements.items};
    if (desc->only || desc->achievements)
        lineup->achievement_count = desc->only ? 1 : set->achievements.count;
    if (desc->only_board || desc->leaderboards)
        lineup->board_count = desc->only_board ? 1 : set->leaderboards.count;
    if ((desc->only_presence || desc->presence) && set->presence.displays.count)
        lineup->presence = &set->presence;
    size_t room = rtr_lineup_board_stepper(lineup, lineup->board_count) + rtr_presence_stepper_count(&set->presence);
    lineup->steppers = calloc(room + 1, sizeof(rtr_stepper));
    lineup->owners = calloc(room + 1, sizeof(rtr_asset *));
    lineup->boards = calloc(lineup->board_count + 1, sizeof(rtr_board));
    if (!lineup->steppers || !lineup->owners || !lineup->boards)
        return rtr_fail_memory(error);
    if (!add_steppers(lineup, desc->only_board ? desc->only_board : set->leaderboards.items, error))
        return false;
    rtr_graph_seal(&lineup->graph);
    for (size_t i = 0; desc->sightings && i < lineup->stepper_count; i++)
        if (!rtr_sightings_keep(&lineup->steppers[i], error))
            return false;
    return true;
}

void rtr_lineup_free(rtr_lineup *lineup)
{
    for (size_t i = 0; i < lineup->stepper_count; i++)
        rtr_stepper_free(&lineup->steppers[i]);
    rtr_graph_free(&lineup->graph);
    free(lineup->steppers);
    free(lineup->owners);
    free(lineup->boards);
}

/* Disables all of an entry's steppers if one of the first `checked` reads too far. */
static bool check_reach(rtr_lineup *lineup, size_t first, size_t checked, size_t count, rtr_results *results)
{
    rtr_stepper *steppers = lineup->steppers + first;
    for (size_t i = 0; i < checked; i++) {
        if (steppers[i].formula.furthest_end <= lineup->graph.memory.end)
            continue;
        for (size_t part = 0; part < count; part++)
            steppers[part].standing.state = RTR_STATE_DISABLED;
        rtr_disabled entry = {lineup->owners[first], count > 1, steppers[i].formula.furthest_address};
        return RTR_ARRAY_PUSH(results->disabled, entry);
    }
    return true;
}

static bool show_disabled(const rtr_stepper *stepper, rtr_timeline *timeline, uint64_t frame)
{
    return rtr_series_add(&timeline->stored, frame, RTR_STATE_DISABLED) &&
           rtr_series_add(&timeline->reported, frame, RTR_STATE_DISABLED) &&
           rtr_series_add(&timeline->measured, frame, stepper->logic->measured_target ? RTR_MEASURED_UNKNOWN : 0);
}

bool rtr_lineup_start_trace(rtr_lineup *lineup, rtr_trace *trace, rtr_results *results, rtr_error *error)
{
    rtr_graph_start_trace(&lineup->graph, trace);
    for (size_t i = 0; i < lineup->stepper_count; i++) {
        rtr_stepper_restart(&lineup->steppers[i]);
        rtr_sightings_clear(&lineup->steppers[i]);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < lineup->achievement_count; i++) {
        ok = check_reach(lineup, i, 1, 1, results);
        if (ok && rtr_stepper_is_disabled(&lineup->steppers[i]))
            ok = show_disabled(&lineup->steppers[i], &results->achievements[i], results->frames.from);
    }
    /* An emulator does not check a leaderboard's progress value. */
    for (size_t i = 0; ok && i < lineup->board_count; i++)
        ok =
            check_reach(lineup, rtr_lineup_board_stepper(lineup, i), RTR_BOARD_PROGRESS, RTR_BOARD_PART_COUNT, results);
    return ok || rtr_fail_memory(error);
}

/* An attempt ends without an event, as it does in an emulator. */
static void restart_all(rtr_lineup *lineup, void (*restart)(rtr_stepper *))
{
    for (size_t i = 0; i < lineup->stepper_count; i++)
        if (!rtr_stepper_is_over(&lineup->steppers[i]))
            restart(&lineup->steppers[i]);
    for (size_t i = 0; i < lineup->board_count; i++)
        lineup->boards[i].state = RTR_BOARD_WAITING;
}

void rtr_lineup_start_afresh(rtr_lineup *lineup)
{
    rtr_graph_forget(&lineup->graph);
    restart_all(lineup, rtr_stepper_restart);
}

/* Deltas and priors go on. */
void rtr_lineup_reset_console(rtr_lineup *lineup)
{
    restart_all(lineup, rtr_stepper_reset);
}

void rtr_lineup_save(const rtr_lineup *lineup, rtr_buffer *saved)
{
    for (size_t i = 0; i < lineup->graph.histories.count; i++)
        rtr_buffer_put(saved, &lineup->graph.histories.items[i], sizeof(rtr_history));
    for (size_t i = 0; i < lineup->board_count; i++)
        rtr_buffer_put_varint(saved, lineup->boards[i].state);
    for (const rtr_stepper *each = lineup->steppers; each < lineup->steppers + lineup->stepper_count; each++) {
        rtr_buffer_put(saved, &each->standing, sizeof each->standing);
        for (size_t i = 0; i < each->check_count; i++)
            rtr_buffer_put_varint(saved, each->checks[i].hits);
    }
}

static void restore(rtr_lineup *lineup, const rtr_buffer *buffer, size_t position, bool keeps_triggers)
{
    rtr_reader saved = rtr_reader_of(buffer->data + position, buffer->size - position);
    for (size_t i = 0; i < lineup->graph.histories.count; i++)
        memcpy(&lineup->graph.histories.items[i], rtr_read_bytes(&saved, sizeof(rtr_history)), sizeof(rtr_history));
    for (size_t i = 0; i < lineup->board_count; i++)
        lineup->boards[i].state = (rtr_board_state)rtr_read_varint(&saved);
    for (rtr_stepper *each = lineup->steppers; each < lineup->steppers + lineup->stepper_count; each++) {
        bool stays = keeps_triggers && rtr_stepper_is_over(each);
        const void *standing = rtr_read_bytes(&saved, sizeof each->standing);
        if (!stays)
            memcpy(&each->standing, standing, sizeof each->standing);
        for (size_t i = 0; i < each->check_count; i++) {
            uint32_t hits = (uint32_t)rtr_read_varint(&saved);
            if (!stays)
                each->checks[i].hits = hits;
        }
    }
}

void rtr_lineup_load(rtr_lineup *lineup, const rtr_buffer *saved, size_t position)
{
    restore(lineup, saved, position, true);
}

void rtr_lineup_rewind(rtr_lineup *lineup, const rtr_buffer *saved, size_t position)
{
    restore(lineup, saved, position, false);
}

void rtr_lineup_enter(rtr_lineup *lineup)
{
    for (size_t i = 0; i < lineup->stepper_count; i++)
        if (!rtr_stepper_is_over(&lineup->steppers[i]))
            rtr_stepper_enter(&lineup->steppers[i]);
}

static bool add_frame(const rtr_stepper *stepper, rtr_state reported, uint64_t frame, uint64_t last_frame,
                      rtr_timeline *timeline)
{
    if (!rtr_series_add(&timeline->reported, frame, reported) ||
        !rtr_series_add(&timeline->stored, frame, stepper->standing.state) ||
        !rtr_series_add(&timeline->measured, frame, stepper->standing.measured.bits))
        return false;
    if (reported != RTR_STATE_TRIGGERED)
        return true;
    timeline->triggered = true;
    timeline->triggered_frame = frame;
    return frame == last_frame || rtr_series_add(&timeline->reported, frame + 1, RTR_STATE_INACTIVE);
}

static bool run_achievement(rtr_lineup *lineup, size_t index, uint32_t time, uint32_t end, rtr_results *results)
{
    rtr_stepper *stepper = &lineup->steppers[index];
    uint64_t window = lineup->graph.memory.first_frame;
    while (time < end && !rtr_stepper_is_over(stepper)) {
        rtr_state reported = rtr_stepper_achievement(stepper, time);
        if (results && !add_frame(stepper, reported, window + time, results->frames.to, &results->achievements[index]))
            return false;
        bool must_step = reported == RTR_STATE_TRIGGERED || stepper->measure_grows;
        time = must_step ? time + 1 : rtr_stepper_coast(stepper, time, end);
    }
    return true;
}

bool rtr_lineup_run(rtr_lineup *lineup, uint32_t time, uint32_t end, rtr_results *results)
{
    for (size_t i = 0; i < lineup->achievement_count; i++)
        if (!run_achievement(lineup, i, time, end, results))
            return false;
    for (rtr_board *board = lineup->boards; board < lineup->boards + lineup->board_count; board++)
        if (!rtr_stepper_is_disabled(board->parts) && !rtr_board_run(board, time, end, results))
            return false;
    rtr_stepper *of_presence = lineup->steppers + rtr_lineup_board_stepper(lineup, lineup->board_count);
    return !lineup->presence || rtr_presence_run(lineup->presence, of_presence, time, end, results);
}
