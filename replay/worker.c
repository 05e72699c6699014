#include "replay/worker.h"

#include "replay/symbols.h"
#include "trace/formats/open.h"

#include <stdlib.h>

/* An empty one stands for NULL. Each option follows as a key and a value. */
enum { TRACE, STORE, OUTPUT, CONTENT, CORE, SYSTEM_DIR, ONLY, IGNORED, FIRST_OPTION };

static const char **list_arguments(rtr_trace_place trace, const char *output, const rtr_machine_desc *machine,
                                   rtr_choice_lists compared)
{
    const char *named[FIRST_OPTION] = {trace.name,    trace.store,         output,        machine->content,
                                       machine->core, machine->system_dir, compared.only, compared.ignored};
    const char **arguments = calloc(FIRST_OPTION + 2 * machine->option_count + 1, sizeof *arguments);
    if (!arguments)
        return NULL;
    for (size_t i = 0; i < FIRST_OPTION; i++)
        arguments[i] = named[i] ? named[i] : "";
    for (size_t i = 0; i < machine->option_count; i++) {
        arguments[FIRST_OPTION + 2 * i] = machine->options[i].key;
        arguments[FIRST_OPTION + 2 * i + 1] = machine->options[i].value;
    }
    return arguments;
}

const rtr_check_result *rtr_replay_worker_result(const rtr_child_result *child)
{
    return (const void *)child->reply.data;
}

bool rtr_replay_worker_run(rtr_trace_place trace, const char *output, const rtr_machine_desc *machine,
                           const rtr_replay_request *request, rtr_child_result *child)
{
    const char **arguments = list_arguments(trace, output, machine, request->compared);
    if (!arguments) {
        *child = (rtr_child_result){.outcome = RTR_CHILD_FAILED};
        return rtr_fail_memory(&child->error);
    }
    rtr_child_desc desc = {.worker = &rtr_replay_worker,
                           .arguments = arguments,
                           .request = request,
                           .request_size = sizeof *request,
                           .seconds = request->seconds ? request->seconds : RTR_STUCK_SECONDS};
    bool ok = rtr_child_run(&desc, child);
    free(arguments);
    return ok;
}

static const char *argument(const rtr_work *work, int index)
{
    return *work->arguments[index] ? work->arguments[index] : NULL;
}

static bool report_progress(void *user, uint64_t done, uint64_t total)
{
    (void)user;
    (void)done;
    (void)total;
    rtr_worker_report_progress();
    return true;
}

static bool record(rtr_trace *trace, const rtr_replay_desc *desc, const rtr_check_plan *plan, const char *output,
                   rtr_check_result *result, rtr_error *error)
{
    rtr_writer *writer;
    if (!rtr_writer_create_memory(output, RTR_EFFORT_QUICK, &writer, error))
        return false;
    if (!rtr_check_replay(trace, desc, plan, writer, result, error) && !result->is_incomplete) {
        rtr_writer_abandon(writer);
        return false;
    }
    rtr_trace *made = NULL;
    bool ok = rtr_writer_finish_memory(writer, &made, error) && rtr_trace_save(made, output, RTR_REPLACE_EDITED, error);
    rtr_trace_close(made);
    return ok;
}

static bool replay(rtr_work *work, rtr_trace *trace, rtr_option *options, rtr_error *error)
{
    const rtr_replay_request *request = (const void *)work->request.data;
    rtr_replay_desc desc = {.machine = {.content = argument(work, CONTENT),
                                        .core = argument(work, CORE),
                                        .system_dir = argument(work, SYSTEM_DIR),
                                        .options = options,
                                        .warnings = work->warnings},
                            .other_content = request->other_content,
                            .other_savestates = request->other_savestates,
                            .compared = {argument(work, ONLY), argument(work, IGNORED)},
                            .progress.report = request->seconds ? NULL : report_progress};
    for (int i = FIRST_OPTION; i + 1 < work->argument_count; i += 2)
        options[desc.machine.option_count++] = (rtr_option){work->arguments[i], work->arguments[i + 1]};
    const char *output = argument(work, OUTPUT);
    if (!rtr_trace_use_symbols(trace, NULL, desc.machine.content, work->warnings, error))
        return false;
    rtr_check_result result;
    bool ok = output ? record(trace, &desc, &request->plan, output, &result, error)
                     : rtr_check_replay(trace, &desc, &request->plan, NULL, &result, error);
    if (ok)
        rtr_buffer_put(&work->reply, &result, sizeof result);
    return ok;
}

static bool run(rtr_work *work, rtr_error *error)
{
    if (work->argument_count < FIRST_OPTION || work->request.size != sizeof(rtr_replay_request))
        return rtr_fail(error, RTR_ERROR_INVALID, "the replay worker was not given a request");
    rtr_trace *trace;
    if (!rtr_named_open(argument(work, STORE), work->arguments[TRACE], work->warnings, &trace, error))
        return false;
    rtr_option *options = calloc((size_t)work->argument_count, sizeof *options);
    bool ok = options ? replay(work, trace, options, error) : rtr_fail_memory(error);
    free(options);
    rtr_trace_close(trace);
    return ok;
}

const rtr_worker rtr_replay_worker = {"replay", run};
