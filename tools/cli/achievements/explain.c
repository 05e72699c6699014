#include "tools/cli/achievements/explain.h"

#include "cheevos/report/explain.h"

#include <string.h>

#define BOARD_PREFIX "leaderboard:"

/* Neither, for presence. */
typedef struct subject {
    const rtr_achievement *achievement;
    const rtr_leaderboard *board;
} subject;

/* A name that no achievement has may be a leaderboard's. */
static bool resolve(const rtr_set *set, const char *name, subject *found, rtr_error *error)
{
    size_t index;
    *found = (subject){0};
    if (strncmp(name, BOARD_PREFIX, strlen(BOARD_PREFIX)) == 0) {
        if (!rtr_set_resolve_leaderboard(set, name + strlen(BOARD_PREFIX), &index, error))
            return false;
    } else if (rtr_set_resolve_achievement(set, name, &index, error)) {
        found->achievement = &set->achievements.items[index];
        return true;
    } else if (strcmp(name, CLI_EXPLAIN_PRESENCE) == 0) {
        return true;
    } else if (error->code != RTR_ERROR_NOT_FOUND || !rtr_set_resolve_leaderboard(set, name, &index, &(rtr_error){0})) {
        return false;
    }
    found->board = &set->leaderboards.items[index];
    return true;
}

/* One of the two is filled in. */
typedef struct explanation {
    json_t *json;
    rtr_buffer text;
} explanation;

/* Without --at, on the frame that triggers or may. */
static bool explain_achievement(cli_call *call, const rtr_set *set, uint32_t id, rtr_trace *trace, uint64_t frame,
                                explanation *made)
{
    rtr_run *run;
    if (!rtr_run_open_with(set, id, trace, &(rtr_run_desc){.allows_unknown = true}, &run, &call->error))
        return false;
    const rtr_timeline *timeline = rtr_run_timeline(run);
    if (!call->at && (timeline->triggered || timeline->trigger_is_unknown))
        frame = timeline->triggered_frame;
    bool ok = call->json ? rtr_explain_json(set, run, frame, &made->json, &call->error)
                         : rtr_explain_text(set, run, frame, &made->text, &call->error);
    rtr_run_close(run);
    return ok;
}

static bool explain_other(cli_call *call, const rtr_set *set, const rtr_leaderboard *board, rtr_trace *trace,
                          uint64_t frame, explanation *made)
{
    rtr_inspection *inspection;
    if (!rtr_inspection_open(set, board, trace, &(rtr_run_desc){0}, &inspection, &call->error))
        return false;
    if (!call->at)
        frame = rtr_explain_inspection_frame(inspection);
    bool ok = call->json ? rtr_explain_inspection_json(set, inspection, frame, &made->json, &call->error)
                         : rtr_explain_inspection_text(set, inspection, frame, &made->text, &call->error);
    rtr_inspection_close(inspection);
    return ok;
}

bool cli_explain(cli_call *call, const rtr_set *set, const char *entry)
{
    subject found;
    rtr_trace *trace;
    if (!resolve(set, entry, &found, &call->error) || !cli_open_trace(call, call->operands[1], &trace, &call->error))
        return false;
    uint64_t frame;
    explanation made = {0};
    bool ok = cli_frame(call, trace, &frame);
    if (ok && found.achievement)
        ok = explain_achievement(call, set, found.achievement->asset.id, trace, frame, &made);
    else if (ok)
        ok = explain_other(call, set, found.board, trace, frame, &made);
    if (ok && call->json)
        cli_print_json(made.json);
    else if (ok)
        fwrite(made.text.data, 1, made.text.size, stdout);
    rtr_buffer_free(&made.text);
    rtr_trace_close(trace);
    return ok;
}
