#include "cheevos/inspection.h"

#include <stdlib.h>

struct rtr_inspection {
    const rtr_leaderboard *board;
    const rtr_trace *trace;
    rtr_evaluator *evaluator;
    RTR_ARRAY(rtr_section) sections;
    rtr_condition_status *statuses;
    rtr_moment moment;
    bool has_moment;
};

static bool add_section(rtr_inspection *inspection, const rtr_logic *logic, bool is_value)
{
    return RTR_ARRAY_PUSH(inspection->sections, (rtr_section){.logic = logic, .is_value = is_value});
}

static bool list_sections(rtr_inspection *inspection, const rtr_presence *presence)
{
    bool ok = true;
    for (size_t part = 0; ok && inspection->board && part < RTR_BOARD_PART_COUNT; part++)
        ok = add_section(inspection, &inspection->board->parts[part], part >= RTR_BOARD_VALUE);
    for (size_t i = 0; ok && !inspection->board && i < presence->displays.count; i++) {
        const rtr_display *display = &presence->displays.items[i];
        ok = add_section(inspection, &display->condition, false);
        for (size_t part = 0; ok && part < display->parts.count; part++)
            ok = add_section(inspection, &display->parts.items[part].value, true);
    }
    return ok;
}

static bool share_out_statuses(rtr_inspection *inspection)
{
    size_t count = 0;
    for (size_t i = 0; i < inspection->sections.count; i++)
        count += inspection->sections.items[i].logic->conditions.count;
    const rtr_condition_status *next = inspection->statuses = calloc(count + 1, sizeof *inspection->statuses);
    for (size_t i = 0; next && i < inspection->sections.count; i++) {
        inspection->sections.items[i].statuses = next;
        next += inspection->sections.items[i].logic->conditions.count;
    }
    return inspection->statuses;
}

static bool run(rtr_inspection *inspection, const rtr_set *set, rtr_trace *trace, const rtr_run_desc *desc,
                rtr_error *error)
{
    if (!list_sections(inspection, &set->presence) || !share_out_statuses(inspection))
        return rtr_fail_memory(error);
    rtr_evaluator_desc only = {
        .only_board = inspection->board, .only_presence = !inspection->board, .assume_zero = desc->assume_zero};
    return rtr_evaluator_open(set, &only, &inspection->evaluator, error) &&
           rtr_evaluator_run(inspection->evaluator, trace, desc->slice, error);
}

bool rtr_inspection_open(const rtr_set *set, const rtr_leaderboard *board, rtr_trace *trace, const rtr_run_desc *desc,
                         rtr_inspection **inspection, rtr_error *error)
{
    *inspection = NULL;
    if (!board && !set->presence.displays.count)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s has no rich presence script that can be run", set->name);
    rtr_inspection *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->board = board;
    made->trace = trace;
    if (!run(made, set, trace, desc, error)) {
        rtr_inspection_close(made);
        return false;
    }
    *inspection = made;
    return true;
}

void rtr_inspection_close(rtr_inspection *inspection)
{
    if (!inspection)
        return;
    rtr_evaluator_close(inspection->evaluator);
    free(inspection->sections.items);
    free(inspection->statuses);
    free(inspection);
}

const rtr_trace *rtr_inspection_trace(const rtr_inspection *inspection)
{
    return inspection->trace;
}

const rtr_leaderboard *rtr_inspection_board(const rtr_inspection *inspection)
{
    return inspection->board;
}

const rtr_results *rtr_inspection_results(const rtr_inspection *inspection)
{
    return rtr_evaluator_results(inspection->evaluator);
}

bool rtr_inspection_at(rtr_inspection *inspection, uint64_t frame, const rtr_moment **moment, rtr_error *error)
{
    rtr_evaluator *evaluator = inspection->evaluator;
    *moment = &inspection->moment;
    if (inspection->has_moment && inspection->moment.frame == frame)
        return true;
    inspection->has_moment = false;
    if (!rtr_results_have_frame(rtr_evaluator_results(evaluator), inspection->trace, frame, error) ||
        !rtr_evaluator_inspect(evaluator, frame, inspection->statuses, error))
        return false;
    for (size_t i = 0; i < inspection->sections.count; i++)
        inspection->sections.items[i].result = rtr_evaluator_result(evaluator, i);
    inspection->moment = (rtr_moment){frame, inspection->sections.items, inspection->sections.count,
                                      inspection->board ? rtr_evaluator_board_state(evaluator) : 0};
    inspection->has_moment = true;
    return true;
}

const rtr_section *rtr_moment_find(const rtr_moment *moment, const rtr_logic *logic)
{
    for (size_t i = 0; i < moment->section_count; i++)
        if (moment->sections[i].logic == logic)
            return &moment->sections[i];
    return NULL;
}

const rtr_section *rtr_moment_shown_value(const rtr_moment *moment)
{
    const rtr_section *progress = &moment->sections[RTR_BOARD_PROGRESS];
    return progress->logic->group_count ? progress : &moment->sections[RTR_BOARD_VALUE];
}
