/* What counts as the same failure, and the course of a shrink. */
#include "replay/content.h"
#include "replay/shrink/search.h"
#include "tools/checks/shrink/crew.h"
#include "trace/base/file.h"
#include "trace/base/os/program.h"
#include "trace/base/os/temporary.h"

#include <stdlib.h>
#include <string.h>

typedef struct shrinking {
    const shrink_desc *desc;
    shrink_result *result;
    shrink_crew crew;
    rtr_plan original;
    rtr_plan best;
    trial_tests tests;
    trial_answer first; /* how the original fails */
    bool is_exact;      /* doing nothing fails too, so failing alone proves little */
    trial_kind kind;
} shrinking;

static bool fails_alike(const shrinking *work, const crew_member *member, trial_kind kind)
{
    const trial_answer *first = &work->first;
    const trial_answer *other = &member->answer;
    if (!member->has_answer || !other->fails || other->stop != first->stop)
        return false;
    if (other->witness.way != first->witness.way || other->witness.is_at_first != first->witness.is_at_first)
        return false;
    if (!work->is_exact)
        return true;
    return other->witness.found == first->witness.found &&
           (kind == TRIAL_QUICK || other->failing_lines == first->failing_lines);
}

static shrink_size size_of(const rtr_plan *plan)
{
    return (shrink_size){plan->count, rtr_plan_count_presses(plan)};
}

static bool ask(shrinking *work, trial_kind kind, size_t count, rtr_error *error)
{
    if (!crew_ask(&work->crew, (trial_question){kind, work->first.goal}, count, error))
        return false;
    work->result->trials += count;
    for (const crew_member *member = work->crew.members; member != work->crew.members + count; member++)
        work->result->frames_run += member->has_answer ? member->answer.frames_run : 0;
    return !rtr_interrupted() || rtr_fail(error, RTR_ERROR_SYSTEM, "interrupted");
}

static bool ask_one(shrinking *work, trial_kind kind, const rtr_plan *plan, rtr_error *error)
{
    crew_member *member = work->crew.members;
    member->plan = plan;
    if (!ask(work, kind, 1, error))
        return false;
    if (!member->has_answer)
        *error = member->error;
    return member->has_answer;
}

/* A trial that crashes its core, or hangs, is another failure than the one in hand. */
static bool judge(void *user, rtr_attempt *attempts, size_t count, rtr_error *error)
{
    shrinking *work = user;
    crew_member *members = work->crew.members;
    for (size_t i = 0; i < count; i++)
        members[i].plan = &attempts[i].plan;
    if (!ask(work, work->kind, count, error))
        return false;
    size_t winner = count;
    for (size_t i = count; i--;) {
        attempts[i].fails = fails_alike(work, &members[i], work->kind);
        attempts[i].needed = members[i].answer.needed;
        if (attempts[i].fails)
            winner = i;
    }
    if (winner < count) {
        work->result->after = size_of(&attempts[winner].plan);
        /* It has the savestates of the new plan, so it takes the trials that come one at a time. */
        crew_member former = members[0];
        members[0] = members[winner];
        members[winner] = former;
    }
    if (work->desc->report)
        work->desc->report(work->result);
    return true;
}

/* WHEN may be a marker with an offset. */
static bool names_marker(const char *when, const char *name)
{
    if (!when || strncmp(when, name, strlen(name)) != 0)
        return false;
    const char *offset = when + strlen(name);
    return !*offset || (strchr("+-", *offset) && !offset[strspn(offset, "+-0123456789")]);
}

static bool test_names_marker(const test_case *test, const char *name)
{
    for (const claim *each = test->claims.items; each != RTR_ARRAY_END(test->claims); each++)
        if (names_marker(each->from, name) || names_marker(each->to, name))
            return true;
    return names_marker(test->setup.slice_from, name) || names_marker(test->setup.slice_to, name);
}

static void keep_named_markers(shrinking *work, const rtr_trace *trace, const test_file *file)
{
    const char *name;
    uint64_t frame;
    for (size_t i = 0; (name = rtr_trace_marker_at(trace, i, &frame)); i++)
        for (const test_case *test = file->tests.items; test != RTR_ARRAY_END(file->tests); test++)
            if (test_names_marker(test, name))
                rtr_plan_keep(&work->original, trace, frame);
}

static bool survey(shrinking *work, rtr_trace *trace, rtr_error *error)
{
    if (!rtr_replay_check_trace(trace, error) || !rtr_plan_read(trace, &work->original, error))
        return false;
    keep_named_markers(work, trace, &work->tests.file);
    work->result->before = work->result->after = size_of(&work->original);
    if (!ask_one(work, TRIAL_SURVEY, &work->original, error))
        return false;
    work->first = work->crew.members->answer;
    work->original.count = work->first.length;
    work->kind = work->first.may_be_quick ? TRIAL_QUICK : TRIAL_WHOLE;
    return true;
}

/* `score = 100` fails on a run of one frame too, and on one in which nothing is pressed. */
static bool try_doing_nothing(shrinking *work, rtr_error *error)
{
    const rtr_edit edits[] = {{.kind = RTR_EDIT_REST, .end = SIZE_MAX},
                              {.kind = RTR_EDIT_REMOVE, .from = 1, .end = SIZE_MAX}};
    rtr_attempt idle = {0};
    rtr_attempt brief = {0};
    bool ok = rtr_plan_edit(&work->original, edits[0], &idle.plan, error) &&
              rtr_plan_edit(&idle.plan, edits[1], &brief.plan, error) && judge(work, &brief, 1, error) &&
              (brief.fails || judge(work, &idle, 1, error));
    work->is_exact = brief.fails || idle.fails;
    if (work->is_exact && work->tests.file.tests.items[work->first.goal.test].claims.count > 1)
        work->kind = TRIAL_WHOLE;
    free(idle.plan.items);
    free(brief.plan.items);
    return ok;
}

static bool search(shrinking *work, rtr_error *error)
{
    rtr_search_desc desc = {.jobs = work->crew.count, .judge = judge, .user = work};
    if (!rtr_plan_edit(&work->original, (rtr_edit){0}, &work->best, error))
        return false;
    if (work->result->was_interrupted)
        return true;
    bool ok = work->first.goal.is_fault || work->is_exact || try_doing_nothing(work, error);
    work->result->after = size_of(&work->best);
    if (ok && rtr_plan_shrink(&work->best, work->first.needed, &desc, error))
        return true;
    work->result->was_interrupted = rtr_interrupted();
    rtr_interrupts_forget();
    return work->result->was_interrupted;
}

/* Savestates are a short cut, and never the cause of a verdict: the result is played from its start. */
static bool search_and_prove(shrinking *work, rtr_error *error)
{
    while (search(work, error) && ask_one(work, TRIAL_FINAL, &work->best, error)) {
        if (fails_alike(work, work->crew.members, TRIAL_FINAL))
            return true;
        if (work->kind != TRIAL_QUICK)
            return rtr_fail(error, RTR_ERROR_INVALID,
                            "%s: the same inputs do not always give the same run on this core", work->desc->place.name);
        rtr_warn(work->crew.warnings, "what was found from savestates does not fail from the start, so it is dropped");
        work->kind = TRIAL_WHOLE;
    }
    return false;
}

static bool take_result(shrinking *work, const char *path, rtr_error *error)
{
    shrink_result *result = work->result;
    const crew_member *member = work->crew.members;
    work->best.count = member->answer.length;
    result->after = size_of(&work->best);
    rtr_buffer_printf(&result->failure, "%.*s", (int)(member->message.size - sizeof member->answer),
                      member->message.data + sizeof member->answer);
    return rtr_buffer_check(&result->failure, error) && rtr_trace_open(path, &result->trace, error);
}

/* A test with `inputs` is about the build that it names. Any other's `content` only says where the trace's own is. */
static void follow_tests(const rtr_trace *trace, const test_file *file, shrink_desc *desc)
{
    const setup *own = NULL;
    for (const test_case *test = file->tests.items; test != RTR_ARRAY_END(file->tests); test++) {
        if (!test->setup.content || (desc->only && !strstr(test->name, desc->only)))
            continue;
        if (own && strcmp(own->content, test->setup.content) != 0)
            return;
        own = own ? own : &test->setup;
    }
    rtr_machine_desc *machine = &desc->replay.machine;
    if (!own || machine->content)
        return;
    char *recorded = rtr_content_find_in(trace, own->content);
    if (recorded || own->inputs)
        machine->content = own->content;
    free(recorded);
    if (!machine->system_dir)
        machine->system_dir = own->system_dir;
    if (!own->inputs)
        return;
    desc->replay.other_content = true;
    if (!machine->core)
        machine->core = own->core;
    if (!machine->option_count) {
        machine->options = own->options;
        machine->option_count = own->option_count;
    }
}

bool shrink_run(rtr_trace *trace, const shrink_desc *desc, shrink_result *result, rtr_error *error)
{
    result->folder = rtr_temporary_folder("shrink", error);
    if (!result->folder)
        return false;
    char *path = rtr_format("%s/shrunk.rtr", result->folder);
    if (!path)
        return rtr_fail_memory(error);
    shrink_desc own = *desc;
    shrinking work = {.desc = &own, .result = result};
    bool ok = trial_tests_read(desc->test, desc->replay.machine.warnings, &work.tests, error);
    if (ok)
        follow_tests(trace, &work.tests.file, &own);
    ok = ok && crew_open(&work.crew, &own, path, error) && survey(&work, trace, error) &&
         search_and_prove(&work, error) && take_result(&work, path, error);
    crew_close(&work.crew);
    trial_tests_free(&work.tests);
    free(work.original.items);
    free(work.best.items);
    free(path);
    return ok;
}

void shrink_result_free(shrink_result *result)
{
    rtr_trace_close(result->trace);
    rtr_buffer_free(&result->failure);
    if (result->folder)
        rtr_temporary_remove(result->folder);
}
