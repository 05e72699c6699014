/* How `retrace` and the programs beside it start, hand over to one another, and guard against a core that crashes. */
#include "tools/cli/program.h"

#include "tools/cli/machines.h"
#include "trace/base/os/crash.h"
#include "trace/base/os/program.h"
#include "trace/base/os/streams.h"
#include "trace/file/rtr_file.h"
#include "trace/formats/open.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int (*run_command)(int argc, char **argv);
/* As it was given, since parsing rearranges it. It ends with NULL. */
static rtr_words command_line;
static bool guarded;

int cli_main(int argc, char **argv, int (*run)(int argc, char **argv), const rtr_worker *const *workers)
{
    run_command = run;
    rtr_program_start(argc, argv, workers);
    for (int i = 0; i < argc; i++)
        if (!rtr_words_add(&command_line, strdup(argv[i]), &(rtr_error){0}))
            return CLI_BAD;
    return RTR_ARRAY_PUSH(command_line, NULL) ? run(argc, argv) : CLI_BAD;
}

int cli_run_sibling(const char *name, char **argv)
{
    rtr_error error;
    char program[32];
    snprintf(program, sizeof program, "retrace-%s", name);
    rtr_program_become(program, argv, &error);
    fprintf(stderr, "retrace: %s%s\n", error.message,
            error.code == RTR_ERROR_NOT_FOUND ? "; it is left out of a build that lacks its libraries" : "");
    return CLI_BAD;
}

static bool run_guarded(rtr_work *work, rtr_error *error)
{
    (void)error;
    guarded = true;
    rtr_crash_wait_for_saving();
    rtr_buffer_put_byte(&work->reply, (uint8_t)run_command(work->argument_count, work->arguments));
    return true;
}

const rtr_worker cli_guard_worker = {"guarded", run_guarded};

static void seal_recording(cli_call *call)
{
    rtr_trace *trace;
    rtr_error error;
    if (!call->output)
        return;
    bool is_file = rtr_name_is_file(call->output);
    if ((is_file && !rtr_file_has_magic(call->output)) || !cli_open_trace(call, call->output, &trace, &error))
        return;
    if (rtr_trace_get_state(trace) == RTR_TRACE_INTERRUPTED) {
        if (is_file && !rtr_file_seal(call->output, &error))
            rtr_warn(cli_warnings, "%s", error.message);
        fprintf(stderr, "retrace: frames %" PRIu64 " to %" PRIu64 " are saved in %s\n", rtr_trace_first_frame(trace),
                rtr_trace_last_frame(trace), call->output);
    }
    rtr_trace_close(trace);
}

static int report_crash(cli_call *call, const rtr_child_result *result)
{
    if (rtr_stream_is_terminal(stderr))
        fputc('\n', stderr);
    if (result->outcome == RTR_CHILD_TIMED_OUT)
        fputs("retrace: the core did not finish its frame, and was stopped\n", stderr);
    else
        fprintf(stderr, "retrace: the core %s while running %s\n", result->error.message,
                call->operand_count ? call->operands[0] : "its content");
    seal_recording(call);
    return CLI_BAD;
}

void cli_guard_against_crash(cli_call *call)
{
    if (guarded)
        return;
    rtr_child_desc desc = {.worker = &cli_guard_worker,
                           .arguments = (const char *const *)command_line.items,
                           .output = RTR_CHILD_FOREGROUND};
    rtr_child_result result;
    int status = CLI_BAD;
    bool succeeded = rtr_child_run(&desc, &result);
    /* Under an emulator such as qemu-user a program cannot start itself. Its work needs no guard to be right. */
    if (result.outcome == RTR_CHILD_FAILED && !result.worker_started) {
        rtr_child_result_free(&result);
        return;
    }
    if (succeeded)
        status = result.exit_status ? result.exit_status : result.reply.data[0];
    else if (result.outcome == RTR_CHILD_FAILED)
        call->error = result.error;
    else if (result.outcome == RTR_CHILD_INTERRUPTED)
        rtr_program_end_by_signal(result.signal);
    else
        status = report_crash(call, &result);
    rtr_child_result_free(&result);
    exit(cli_finish(call, status));
}
