/* Assertions about one condition of an achievement, a leaderboard or rich presence. */
#include "cheevos/run.h"
#include "tools/checks/assertions/check.h"

#include <stdlib.h>

static bool is_named(const rtr_piece *piece, const claim *own, size_t entry)
{
    if (piece->kind != own->entry)
        return false;
    if (piece->kind == RTR_ENTRY_PRESENCE)
        return piece->index + 1 == own->display && piece->macro == own->macro;
    return piece->index == entry && piece->part == own->part;
}

static bool fail_no_conditions(checker *check)
{
    const claim *own = check->claim;
    if (own->macro)
        return rtr_fail(&check->error, RTR_ERROR_INVALID, "presence display %u macro %u has no conditions",
                        own->display, own->macro);
    if (own->display)
        return rtr_fail(&check->error, RTR_ERROR_INVALID, "presence display %u has no conditions", own->display);
    return rtr_fail(&check->error, RTR_ERROR_INVALID, "it has no conditions");
}

static bool find_piece(checker *check, rtr_piece *found)
{
    size_t entry;
    rtr_pieces pieces = {0};
    bool ok = check_find_entry(check, &entry) && rtr_set_list_pieces(check->test->setup.set, &pieces, &check->error);
    *found = (rtr_piece){0};
    for (size_t i = 0; ok && i < pieces.count; i++)
        if (is_named(&pieces.items[i], check->claim, entry))
            *found = pieces.items[i];
    free(pieces.items);
    if (ok && !found->logic)
        fail_no_conditions(check);
    return found->logic;
}

static bool require_comparison(checker *check, const rtr_piece *piece)
{
    size_t count = piece->logic->conditions.count;
    if (check->claim->second_number > count)
        return rtr_fail(&check->error, RTR_ERROR_INVALID, "it has only %zu condition%s", count, count == 1 ? "" : "s");
    const rtr_condition *condition = &piece->logic->conditions.items[check->claim->second_number - 1];
    if (rtr_flag_computes(condition->flag))
        return rtr_fail(&check->error, RTR_ERROR_INVALID, "that condition is %s, which compares and counts nothing",
                        rtr_flag_name(condition->flag));
    if (piece->is_value && !rtr_operator_compares(condition->op))
        return rtr_fail(&check->error, RTR_ERROR_INVALID, "that condition gives a number, and compares nothing");
    return true;
}

static bool open_inspection(checker *check, const rtr_piece *piece)
{
    const rtr_set *set = check->test->setup.set;
    const rtr_leaderboard *board = piece->asset ? &set->leaderboards.items[piece->index] : NULL;
    if (check->inspection && rtr_inspection_board(check->inspection) == board)
        return true;
    rtr_inspection_close(check->inspection);
    check->inspection = NULL;
    rtr_run_desc desc = {.slice = &check->run, .allows_unknown = true};
    return rtr_inspection_open(set, board, check->trace, &desc, &check->inspection, &check->error);
}

static bool inspect(checker *check, const rtr_piece *piece, const rtr_condition_status **statuses)
{
    uint64_t frame = check->frames.to;
    if (piece->kind == RTR_ENTRY_ACHIEVEMENT)
        return check_open_achievement(check) && rtr_run_inspect(check->achievement, frame, statuses, &check->error);
    const rtr_moment *moment;
    if (!open_inspection(check, piece) || !rtr_inspection_at(check->inspection, frame, &moment, &check->error))
        return false;
    *statuses = rtr_moment_find(moment, piece->logic)->statuses;
    return true;
}

bool check_condition(checker *check)
{
    const claim *own = check->claim;
    rtr_piece piece;
    const rtr_condition_status *statuses;
    if (!find_piece(check, &piece) || !require_comparison(check, &piece) || !inspect(check, &piece, &statuses))
        return false;
    const rtr_condition_status *status = &statuses[own->second_number - 1];
    bool counts = own->kind == CLAIM_HITS;
    if (counts ? status->unknown.hits : status->unknown.truth)
        return check_fail_unknown(check, counts ? status->unknown.hits_address : status->unknown.address);
    if (counts ? status->hits == own->number : status->is_true == own->detail)
        return true;
    rtr_buffer_printf(&check->failure, "expected this to hold at ");
    put_frames(check, check->frames, &check->failure);
    if (counts)
        rtr_buffer_printf(&check->failure, ", but it has %u hit%s\n", status->hits, status->hits == 1 ? "" : "s");
    else
        rtr_buffer_printf(&check->failure, ", but it is %s\n", status->is_true ? "true" : "false");
    return true;
}
