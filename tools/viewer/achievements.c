#include "tools/viewer/achievements.h"

#include "cheevos/report/report.h"
#include "tools/viewer/request.h"
#include "tools/viewer/sets.h"
#include "trace/base/text.h"

#include <stdlib.h>
#include <string.h>

static const rtr_evaluator_desc everything = {.achievements = true, .leaderboards = true, .presence = true};

json_t *view_unrecorded_json(const rtr_trace *trace, uint32_t address)
{
    rtr_buffer text = {0};
    rtr_put_unrecorded(trace, address, &text);
    return view_take_text(&text);
}

static void close_subject(view_cheevos *cheevos)
{
    if (!cheevos)
        return;
    rtr_run_close(cheevos->run);
    rtr_inspection_close(cheevos->inspection);
    cheevos->run = NULL;
    cheevos->inspection = NULL;
}

void view_cheevos_release_trace(view_cheevos *cheevos)
{
    close_subject(cheevos);
    close_subject(cheevos ? cheevos->trial : NULL);
}

static void free_one(view_cheevos *cheevos)
{
    if (!cheevos)
        return;
    close_subject(cheevos);
    rtr_evaluator_close(cheevos->evaluator);
    rtr_set_free(cheevos->set);
    view_set_files_free(&cheevos->files);
    rtr_words_free(&cheevos->unread);
    rtr_series_free(&cheevos->attempts.states);
    rtr_series_free(&cheevos->attempts.values);
    free(cheevos->logic);
    free(cheevos);
}

void view_cheevos_free(view_cheevos *cheevos)
{
    free_one(cheevos ? cheevos->trial : NULL);
    free_one(cheevos);
}

/* A failure leaves the rest of the trace to be seen. */
static void evaluate(view_cheevos *cheevos, const view_entry *entry)
{
    if (cheevos->edition == entry->edition)
        return;
    cheevos->edition = entry->edition;
    if (rtr_evaluator_run(cheevos->evaluator, entry->trace, NULL, &cheevos->failure))
        cheevos->failure.code = 0;
}

bool view_cheevos_reload(view_library *library, view_entry *entry, rtr_error *error)
{
    view_cheevos *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return rtr_fail_memory(error);
    bool ok = view_find_set_files(library, entry, &fresh->files, error);
    bool changed = ok && (!entry->cheevos || entry->cheevos->files.stamp != fresh->files.stamp);
    if (changed)
        ok = view_load_set(library, &fresh->files.used, &fresh->set, &fresh->unread, error) &&
             rtr_evaluator_open(fresh->set, &everything, &fresh->evaluator, error);
    view_cheevos_free(ok && changed ? entry->cheevos : fresh);
    if (ok && changed)
        entry->cheevos = fresh;
    if (ok)
        evaluate(entry->cheevos, entry);
    return ok;
}

bool view_cheevos_update(view_library *library, view_entry *entry, rtr_error *error)
{
    if (!entry->cheevos)
        return view_cheevos_reload(library, entry, error);
    evaluate(entry->cheevos, entry);
    return true;
}

static bool open_trial(view_cheevos *cheevos, const char *logic, rtr_error *error)
{
    if (cheevos->trial && strcmp(cheevos->trial->logic, logic) == 0)
        return true;
    view_cheevos *trial = calloc(1, sizeof *trial);
    if (!trial)
        return rtr_fail_memory(error);
    trial->logic = strdup(logic);
    bool ok = (trial->logic || rtr_fail_memory(error)) && rtr_set_from_logic(logic, &trial->set, error) &&
              rtr_evaluator_open(trial->set, &everything, &trial->evaluator, error);
    free_one(ok ? cheevos->trial : trial);
    if (ok)
        cheevos->trial = trial;
    return ok;
}

/* NULL when the text does not begin so. */
static const char *after(const char *prefix, const char *text)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool find_by_id(view_subject *subject, uint64_t id, bool is_board)
{
    const rtr_results *results = rtr_evaluator_results(subject->cheevos->evaluator);
    if (is_board && id <= UINT32_MAX)
        subject->board = rtr_set_find_leaderboard(subject->cheevos->set, (uint32_t)id);
    for (size_t i = 0; !is_board && i < results->achievement_count; i++)
        if (results->achievements[i].achievement->asset.id == id)
            subject->timeline = &results->achievements[i];
    return subject->board || subject->timeline;
}

static bool find_in_set(view_subject *subject, const char *name)
{
    const rtr_set *set = subject->cheevos->set;
    const char *board = after(VIEW_BOARD_PREFIX, name);
    uint64_t id;
    if (subject->cheevos->logic)
        return find_by_id(subject, RTR_LONE_ID, set->leaderboards.count);
    if (strcmp(name, VIEW_PRESENCE) == 0)
        return set->presence.displays.count;
    return rtr_text_to_u64(board ? board : name, &id) && find_by_id(subject, id, board);
}

bool view_subject_find(view_library *library, view_entry *entry, const char *name, view_subject *subject,
                       rtr_error *error)
{
    const char *logic = after(VIEW_LOGIC_PREFIX, name);
    if (!view_cheevos_update(library, entry, error) || (logic && !open_trial(entry->cheevos, logic, error)))
        return false;
    *subject = (view_subject){.entry = entry, .cheevos = logic ? entry->cheevos->trial : entry->cheevos};
    evaluate(subject->cheevos, entry);
    if (subject->cheevos->failure.code) {
        *error = subject->cheevos->failure;
        return false;
    }
    return find_in_set(subject, name) || rtr_fail(error, RTR_ERROR_NOT_FOUND, "the set has no entry '%s'", name);
}

static bool is_open(const view_subject *subject)
{
    const view_cheevos *cheevos = subject->cheevos;
    if (subject->timeline)
        return cheevos->run && rtr_run_timeline(cheevos->run)->achievement == subject->timeline->achievement;
    return cheevos->inspection && rtr_inspection_board(cheevos->inspection) == subject->board;
}

static bool open_subject(const view_subject *subject, rtr_error *error)
{
    view_cheevos *cheevos = subject->cheevos;
    rtr_trace *trace = subject->entry->trace;
    rtr_run_desc whole = {.allows_unknown = true};
    close_subject(cheevos);
    if (!subject->timeline)
        return rtr_inspection_open(cheevos->set, subject->board, trace, &whole, &cheevos->inspection, error);
    const rtr_achievement *achievement = subject->timeline->achievement;
    cheevos->trigger = (rtr_section){.logic = &achievement->trigger};
    return rtr_run_open_with(cheevos->set, achievement->asset.id, trace, &whole, &cheevos->run, error);
}

bool view_subject_at(const view_subject *subject, uint64_t frame, const rtr_moment **moment, rtr_error *error)
{
    view_cheevos *cheevos = subject->cheevos;
    if (!is_open(subject) && !open_subject(subject, error))
        return false;
    if (!subject->timeline)
        return rtr_inspection_at(cheevos->inspection, frame, moment, error);
    cheevos->moment = (rtr_moment){.frame = frame, .sections = &cheevos->trigger, .section_count = 1};
    *moment = &cheevos->moment;
    return rtr_run_inspect(cheevos->run, frame, &cheevos->trigger.statuses, error);
}
