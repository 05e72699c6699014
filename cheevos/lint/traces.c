/* What only a trace shows: an award that hangs on one frame, or that a reset or a load could bring. */
#include "cheevos/evaluator.h"
#include "cheevos/lint/rules.h"
#include "cheevos/variant.h"
#include "trace/read/inspect.h"
#include "trace/read/restarts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    FRAMES_AFTER_RESET = 600, /* at most, for a game to start up and read its save */
    FRAMES_AFTER_LOAD = 2,    /* one to be false on, and one for a delta to settle */
    FRAMES_TO_PERSIST = 60,
};

typedef struct inquiry {
    rtr_linter linter;
    const rtr_set *set;
    rtr_trace *trace;
    uint64_t last_frame;
    rtr_evaluator *evaluator;
    rtr_error *error;
} inquiry;

static bool is_new(const inquiry *in, size_t achievement, rtr_rule rule)
{
    const rtr_logic *trigger = &in->set->achievements.items[achievement].trigger;
    for (const rtr_finding *each = in->linter.findings->items; each != RTR_ARRAY_END(*in->linter.findings); each++)
        if (each->rule == rule && each->piece.logic == trigger)
            return false;
    return true;
}

static rtr_finding begin_finding(inquiry *in, size_t index, rtr_rule rule, uint64_t frame)
{
    const rtr_achievement *achievement = &in->set->achievements.items[index];
    in->linter.piece = (rtr_piece){.logic = &achievement->trigger, .asset = &achievement->asset, .index = index};
    rtr_finding finding = {.rule = rule, .trace = strdup(rtr_trace_name(in->trace)), .frame = frame};
    in->linter.failed |= !finding.trace;
    return finding;
}

static bool reads_delta(const rtr_condition *condition, bool remembers_delta)
{
    const rtr_operand_kind left = condition->left.kind;
    const rtr_operand_kind right = condition->right.kind;
    if (remembers_delta && (left == RTR_OPERAND_RECALL || right == RTR_OPERAND_RECALL))
        return true;
    return left == RTR_OPERAND_DELTA || right == RTR_OPERAND_DELTA;
}

/* A comparison with the last frame is meant to hold for one frame, so it is taken as true. Where it feeds a hit count,
 * a pause or a reset, it stays. */
static void ignore_edges(rtr_logic *logic)
{
    bool remembers_delta = false;
    rtr_condition *end = RTR_ARRAY_END(logic->conditions);
    for (rtr_condition *first = logic->conditions.items, *last = first; first != end; first = ++last) {
        bool counts = last->target;
        while (last + 1 != end && !rtr_flag_ends_chain(last->flag) && last[1].group == last->group)
            counts |= (++last)->target != 0;
        bool stays = counts || last->phase == RTR_PHASE_PAUSE || last->phase == RTR_PHASE_RESET;
        bool has_delta = false;
        for (rtr_condition *each = first; each <= last; each++) {
            has_delta |= reads_delta(each, remembers_delta);
            remembers_delta |= has_delta && each->flag == RTR_FLAG_REMEMBER;
            if (has_delta && !stays && !rtr_flag_computes(each->flag))
                rtr_condition_force(each, true);
            has_delta &= rtr_flag_computes(each->flag) && each->flag != RTR_FLAG_REMEMBER;
        }
    }
}

/* Rich presence is how the evaluator tells of every frame whether a trigger holds: it shows a text then, or none. */
static bool holds_only_at(inquiry *in, const rtr_logic *trigger, uint64_t frame, bool *is_alone)
{
    char shown[] = "holds";
    rtr_display_part text = {.text = shown};
    rtr_display displays[] = {{.condition = *trigger, .parts = {.items = &text, .count = 1}},
                              {.condition.group_count = 1}};
    rtr_set script = {.presence.displays = {.items = displays, .count = RTR_COUNT(displays)}};
    rtr_slice frames = {rtr_trace_first_frame(in->trace), frame + 1};
    rtr_evaluator *evaluator;
    bool ok = rtr_evaluator_open(&script, &(rtr_evaluator_desc){.presence = true}, &evaluator, in->error) &&
              rtr_evaluator_run(evaluator, in->trace, &frames, in->error);
    *is_alone = ok;
    for (uint64_t each = frame - 1; *is_alone && each <= frame + 1; each++) {
        const rtr_results *results = rtr_evaluator_results(evaluator);
        const char *found = rtr_presence_text(results, rtr_result_at(&results->presence, each));
        *is_alone = strcmp(found, each == frame ? shown : "") == 0;
    }
    rtr_evaluator_close(evaluator);
    return ok;
}

static bool check_single_frame(inquiry *in, size_t index, uint64_t frame)
{
    if (frame == in->last_frame || !is_new(in, index, RTR_RULE_SINGLE_FRAME))
        return true;
    rtr_logic steady;
    if (!rtr_variant_make(&in->set->achievements.items[index].trigger, &steady, in->error))
        return false;
    ignore_edges(&steady);
    bool is_alone;
    bool ok = holds_only_at(in, &steady, frame, &is_alone);
    rtr_variant_free(&steady);
    if (is_alone)
        rtr_lint_add(&in->linter, begin_finding(in, index, RTR_RULE_SINGLE_FRAME, frame),
                     "the memory that awards it lasts for this frame alone, so it may be a passing value, or be missed "
                     "where timing differs");
    return ok;
}

/* An achievement that starts afresh, and is still waiting once its deltas have settled, needs no change to be true. */
static bool check_persistence(inquiry *in, size_t index, uint64_t frame)
{
    uint64_t later = RTR_MIN(frame + FRAMES_TO_PERSIST, in->last_frame);
    if (later < frame + FRAMES_AFTER_LOAD || !is_new(in, index, RTR_RULE_AFTER_LOAD))
        return true;
    rtr_evaluator_desc desc = {.only = &in->set->achievements.items[index]};
    rtr_slice frames = {later - 1, later};
    rtr_evaluator *evaluator;
    bool ok = rtr_evaluator_open(in->set, &desc, &evaluator, in->error) &&
              rtr_evaluator_run(evaluator, in->trace, &frames, in->error);
    if (ok && rtr_result_at(&rtr_evaluator_results(evaluator)->achievements->stored, later) == RTR_STATE_WAITING)
        rtr_lint_add(&in->linter, begin_finding(in, index, RTR_RULE_AFTER_LOAD, frame),
                     "it is still true at frame %" PRIu64
                     " with no history, so loading a game saved there could award it; ask for a change with a delta",
                     later);
    rtr_evaluator_close(evaluator);
    return ok;
}

/* From the reset or load on, as for a player who has not earned anything yet. */
static bool check_restart(inquiry *in, rtr_slice frames, rtr_rule rule)
{
    frames.to = RTR_MIN(frames.to, in->last_frame);
    if (!rtr_evaluator_run(in->evaluator, in->trace, &frames, in->error))
        return false;
    const rtr_results *results = rtr_evaluator_results(in->evaluator);
    for (size_t i = 0; i < results->achievement_count; i++) {
        const rtr_timeline *timeline = &results->achievements[i];
        if (!timeline->triggered || !is_new(in, i, rule))
            continue;
        rtr_finding finding = begin_finding(in, i, rule, timeline->triggered_frame);
        if (rule == RTR_RULE_AFTER_RESET)
            rtr_lint_add(&in->linter, finding, "the reset at frame %" PRIu64 " awards it, before any button is pressed",
                         frames.from);
        else
            rtr_lint_add(&in->linter, finding, "the state that is loaded at frame %" PRIu64 " awards it", frames.from);
    }
    return true;
}

/* The series stays empty for a trace without inputs. */
static bool load_buttons(inquiry *in, rtr_series *buttons)
{
    rtr_column pad;
    if (!rtr_trace_find_column(in->trace, "pad.0", &pad) || rtr_trace_column_kind(in->trace, pad) != RTR_COLUMN_SIGNAL)
        return true;
    return rtr_series_load_signal(in->trace, pad, rtr_trace_first_frame(in->trace), in->last_frame, buttons, in->error);
}

static uint64_t last_idle_frame(const rtr_series *buttons, uint64_t reset)
{
    uint64_t last = reset + FRAMES_AFTER_RESET;
    for (size_t i = rtr_series_find(buttons, reset); i < buttons->count && buttons->times[i] <= last; i++)
        if (buttons->values[i])
            return RTR_MAX(buttons->times[i], reset + 1) - 1;
    return last;
}

static bool check_restarts(inquiry *in)
{
    rtr_restarts restarts = {0};
    rtr_series buttons = {0};
    bool ok =
        rtr_trace_list_restarts(in->trace, rtr_trace_first_frame(in->trace), in->last_frame, &restarts, in->error) &&
        load_buttons(in, &buttons);
    for (size_t i = 0; ok && i < restarts.count; i++) {
        const rtr_restart *restart = &restarts.items[i];
        uint64_t frame = restart->frame;
        bool is_held = i + 1 < restarts.count && restart[1].resets && restart[1].frame == frame + 1;
        if (restart->resets && !is_held)
            ok = check_restart(in, (rtr_slice){frame, last_idle_frame(&buttons, frame)}, RTR_RULE_AFTER_RESET);
        /* A state from this run brings its progress back, so it awards only what play had led up to. */
        else if (!restart->resets && !restart->knows_state)
            ok = check_restart(in, (rtr_slice){frame, frame + FRAMES_AFTER_LOAD}, RTR_RULE_AFTER_LOAD);
    }
    free(restarts.items);
    rtr_series_free(&buttons);
    return ok;
}

static bool check_awards(inquiry *in, size_t *unchecked)
{
    if (!rtr_evaluator_run(in->evaluator, in->trace, NULL, in->error))
        return false;
    const rtr_results *results = rtr_evaluator_results(in->evaluator);
    for (size_t i = 0; i < results->achievement_count; i++) {
        const rtr_timeline *timeline = &results->achievements[i];
        *unchecked += timeline->trigger_is_unknown;
        if (!timeline->triggered)
            continue;
        if (!check_single_frame(in, i, timeline->triggered_frame) ||
            !check_persistence(in, i, timeline->triggered_frame))
            return false;
    }
    return true;
}

bool rtr_lint_trace(const rtr_set *set, rtr_trace *trace, rtr_findings *findings, size_t *unchecked, rtr_error *error)
{
    inquiry in = {{.findings = findings}, set, trace, rtr_trace_last_frame(trace), NULL, error};
    *unchecked = 0;
    bool ok = rtr_evaluator_open(set, &(rtr_evaluator_desc){.achievements = true}, &in.evaluator, error) &&
              check_restarts(&in) && check_awards(&in, unchecked);
    rtr_evaluator_close(in.evaluator);
    return ok && (!in.linter.failed || rtr_fail_memory(error));
}
