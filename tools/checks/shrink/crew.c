#include "tools/checks/shrink/crew.h"

#include "trace/base/jobs.h"

#include <stdlib.h>
#include <string.h>

bool crew_open(shrink_crew *crew, const shrink_desc *desc, const char *output, rtr_error *error)
{
    const rtr_machine_desc *machine = &desc->replay.machine;
    *crew =
        (shrink_crew){.members = calloc(desc->jobs, sizeof *crew->members),
                      .arguments = calloc(TRIAL_FIRST_OPTION + 2 * machine->option_count + 1, sizeof *crew->arguments),
                      .request = {desc->replay.other_content, desc->replay.other_savestates, desc->assume_zero},
                      .warnings = machine->warnings};
    if (!crew->members || !crew->arguments)
        return rtr_fail_memory(error);
    crew->count = desc->jobs;
    const char *named[TRIAL_FIRST_OPTION] = {desc->place.name, desc->place.store,   machine->content,
                                             machine->core,    machine->system_dir, desc->test,
                                             desc->only,       desc->symbols,       output};
    const char **next = crew->arguments;
    for (size_t i = 0; i < TRIAL_FIRST_OPTION; i++)
        *next++ = named[i] ? named[i] : "";
    for (size_t i = 0; i < machine->option_count; i++) {
        *next++ = machine->options[i].key;
        *next++ = machine->options[i].value;
    }
    return true;
}

/* Every trial opens the machine again, and would repeat its warnings. */
static void pass_on_warning(void *user, const char *message)
{
    const shrink_crew *crew = user;
    if (crew->question.kind == TRIAL_SURVEY)
        rtr_warn(crew->warnings, "%s", message);
}

static void dismiss(crew_member *member)
{
    rtr_child_result result;
    rtr_child_end(member->child, &result);
    member->child = NULL;
    member->error = result.error;
    if (result.outcome == RTR_CHILD_CRASHED || result.outcome == RTR_CHILD_TIMED_OUT)
        rtr_fail(&member->error, RTR_ERROR_SYSTEM, "the replay %s", result.error.message);
    rtr_child_result_free(&result);
}

static void ask(void *user, size_t thread, size_t index)
{
    (void)thread;
    shrink_crew *crew = user;
    crew_member *member = &crew->members[index];
    rtr_child_desc desc = {.worker = &shrink_worker,
                           .arguments = crew->arguments,
                           .request = &crew->request,
                           .request_size = sizeof crew->request,
                           .seconds = RTR_STUCK_SECONDS,
                           .warnings = {pass_on_warning, crew}};
    rtr_buffer question = {0};
    rtr_buffer_put(&question, &crew->question, sizeof crew->question);
    rtr_buffer_put(&question, member->plan->items, member->plan->count * sizeof *member->plan->items);
    bool is_ready = rtr_buffer_check(&question, &member->error) &&
                    (member->child || rtr_child_start(&desc, &member->child, &member->error));
    member->has_answer = is_ready && rtr_child_ask(member->child, question.data, question.size, &member->message);
    if (member->has_answer)
        memcpy(&member->answer, member->message.data, sizeof member->answer);
    else if (is_ready)
        dismiss(member);
    rtr_buffer_free(&question);
}

bool crew_ask(shrink_crew *crew, trial_question question, size_t count, rtr_error *error)
{
    crew->question = question;
    return rtr_run_jobs_in_order(count, count, ask, NULL, crew, error);
}

void crew_close(shrink_crew *crew)
{
    for (size_t i = 0; i < crew->count; i++) {
        rtr_child_end(crew->members[i].child, NULL);
        rtr_buffer_free(&crew->members[i].message);
    }
    free(crew->members);
    free(crew->arguments);
}
