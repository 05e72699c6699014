/* A straight run is recorded afresh with many keyframes, and each is then restored in a process of its own. This
 * process never loads the core, so that its children begin as fresh as a new one. */
#include "tools/cli/machines.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

extern const cli_command cli_audit_command;

enum { KEY_EVERY = CLI_OWN_KEY, KEY_RUN };
enum { LEAST_SPACING = 30, DEFAULT_RESTORES = 300, MAX_RESTORES = 20000, DEFAULT_RUN = 120, LISTED = 10 };

/* What a child leaves for the parent. It is unfinished if the child crashed. */
typedef struct outcome {
    bool finished;
    rtr_error error;
    rtr_desync desync;
} outcome;

typedef struct audit {
    uint64_t every;
    uint64_t run;
    cli_call *call;
    FILE *straight; /* has no name, so that nothing is left behind */
    char straight_path[32];
    uint64_t first_restore;
    size_t count;
    outcome *outcomes; /* shared with the children; the straight run's comes last */
} audit;

static const struct argp_option options[] = {
    {"every", KEY_EVERY, "N", 0, "Restore at every Nth frame (default: about 300 restores in all)", 0},
    {"run", KEY_RUN, "N", 0, "Check this many frames after each restore (default: 120)", 0},
    {0},
};

static error_t parse(int key, char *argument, struct argp_state *state)
{
    audit *own = state->input;
    if (key == KEY_EVERY)
        own->every = cli_number(state, "--every", argument, 1, RTR_MAX_TIME);
    else if (key == KEY_RUN)
        own->run = cli_number(state, "--run", argument, 1, RTR_MAX_TIME);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static uint64_t restore_frame(const audit *own, size_t index)
{
    return own->first_restore + index * own->every;
}

static bool run_straight(const audit *own, rtr_trace *trace, outcome *result)
{
    rtr_error *error = &own->call->error;
    rtr_replay *replay;
    rtr_writer *writer;
    rtr_trace *made;
    if (!cli_open_replay(own->call, trace, &replay) ||
        !rtr_writer_create_memory("the straight run", RTR_EFFORT_QUICK, &writer, error) ||
        !rtr_replay_record(replay, writer, error))
        return false;
    rtr_session_set_keyframe_interval(rtr_replay_session(replay), own->every);
    rtr_progress progress = cli_progress("running straight to frame");
    for (uint64_t done = 1; !rtr_replay_at_end(replay); done++)
        if (!rtr_replay_step(replay, error) ||
            !(progress.report(progress.user, done, rtr_trace_header(trace)->frame_count) ||
              rtr_fail(error, RTR_ERROR_SYSTEM, "interrupted")))
            return false;
    cli_progress_end();
    if (rtr_replay_desync(replay))
        result->desync = *rtr_replay_desync(replay);
    return rtr_replay_close(replay, error) && rtr_writer_finish_memory(writer, &made, error) &&
           rtr_trace_write(made, own->straight, error) &&
           (fflush(own->straight) == 0 || rtr_fail_errno(error, "a temporary file"));
}

static bool run_restored(const audit *own, rtr_trace *trace, uint64_t frame, outcome *result)
{
    rtr_error *error = &own->call->error;
    rtr_replay *replay;
    if (!cli_open_replay(own->call, trace, &replay))
        return false;
    bool ok = rtr_replay_restore(replay, frame, error);
    for (uint64_t done = 0; ok && done < own->run && !rtr_replay_at_end(replay) && !rtr_replay_desync(replay); done++)
        ok = rtr_replay_step(replay, error);
    if (rtr_replay_desync(replay))
        result->desync = *rtr_replay_desync(replay);
    rtr_replay_close(replay, &(rtr_error){0});
    return ok;
}

static void start_child(const audit *own, rtr_trace *trace, size_t index)
{
    fflush(NULL);
    if (fork() != 0)
        return;
    outcome *result = &own->outcomes[index];
    if (!(index == own->count ? run_straight(own, trace, result)
                              : run_restored(own, trace, restore_frame(own, index), result)))
        result->error = own->call->error;
    result->finished = true;
    _exit(0);
}

static void wait_for_children(void)
{
    while (wait(NULL) > 0 || errno == EINTR)
        continue;
}

static bool plan(audit *own, const rtr_trace *trace, rtr_error *error)
{
    uint64_t first = rtr_trace_first_frame(trace);
    uint64_t last = rtr_trace_last_frame(trace);
    if (!own->every)
        own->every = RTR_MAX((last - first) / DEFAULT_RESTORES, RTR_MIN(LEAST_SPACING, (last - first) / 4 + 1));
    own->first_restore = (first / own->every + 1) * own->every;
    uint64_t count = own->first_restore < last ? (last - 1 - own->first_restore) / own->every + 1 : 0;
    if (!count || count > MAX_RESTORES)
        return rtr_fail(error, RTR_ERROR_INVALID,
                        "%s: a restore every %" PRIu64 " frames makes %" PRIu64 ", and an audit takes 1 to %d",
                        rtr_trace_name(trace), own->every, count, MAX_RESTORES);
    own->count = (size_t)count;
    own->outcomes =
        mmap(NULL, (own->count + 1) * sizeof(outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    own->straight = tmpfile();
    if (own->outcomes == MAP_FAILED || !own->straight)
        return rtr_fail_errno(error, "cannot make room for the audit");
    snprintf(own->straight_path, sizeof own->straight_path, "/dev/fd/%d", fileno(own->straight));
    return true;
}

static bool record_straight(audit *own, rtr_trace *trace, rtr_trace **straight)
{
    const outcome *result = &own->outcomes[own->count];
    rtr_error *error = &own->call->error;
    start_child(own, trace, own->count);
    wait_for_children();
    *error = result->error;
    if (!result->finished)
        return rtr_fail(error, RTR_ERROR_SYSTEM, "the core crashed during the straight run");
    if (result->desync.count)
        rtr_warn(cli_warnings, "here the straight run parts from %s at frame %" PRIu64 "; restores are held against it",
                 rtr_trace_name(trace), result->desync.frame);
    return !error->code && rtr_trace_open(own->straight_path, straight, error);
}

static bool restore_all(const audit *own, rtr_trace *straight)
{
    rtr_progress progress = cli_progress("restore");
    bool going = true;
    for (size_t i = 0; going && i < own->count; i++) {
        if (i >= own->call->jobs)
            wait(NULL);
        start_child(own, straight, i);
        going = progress.report(progress.user, i + 1, own->count);
    }
    wait_for_children();
    cli_progress_end();
    return going || rtr_fail(&own->call->error, RTR_ERROR_SYSTEM, "interrupted");
}

static void print_failure(const rtr_trace *straight, uint64_t frame, const outcome *result, const char *cause,
                          bool in_full)
{
    printf("restored at frame %" PRIu64 ": ", frame);
    if (cause)
        puts(cause);
    else if (in_full)
        cli_print_desync(straight, &result->desync);
    else
        printf("desync at frame %" PRIu64 "\n", result->desync.frame);
}

static int report(const audit *own, const rtr_trace *straight)
{
    json_t *failures = json_array();
    for (size_t i = 0; i < own->count; i++) {
        const outcome *result = &own->outcomes[i];
        const char *cause = !result->finished ? "the core crashed" : result->error.code ? result->error.message : NULL;
        if (!cause && !result->desync.count)
            continue;
        if (!own->call->json && json_array_size(failures) < LISTED)
            print_failure(straight, restore_frame(own, i), result, cause, !json_array_size(failures));
        json_array_append_new(failures, json_pack("{s:I, s:o, s:o}", "restored_at", (json_int_t)restore_frame(own, i),
                                                  "error", cause ? cli_json_string(cause) : json_null(), "desync",
                                                  cli_desync_json(straight, cause ? NULL : &result->desync)));
    }
    size_t failed = json_array_size(failures);
    if (own->call->json)
        cli_print_json(
            json_pack("{s:b, s:I, s:O}", "ok", !failed, "restores", (json_int_t)own->count, "failures", failures));
    else
        printf("%zu of %zu restores part from the straight run within %" PRIu64 " frames\n", failed, own->count,
               own->run);
    json_decref(failures);
    return failed ? CLI_DIFFERENT : CLI_OK;
}

static int run(int argc, char **argv)
{
    audit own = {.run = DEFAULT_RUN};
    cli_call call = cli_parse(&cli_audit_command, argc, argv, &own);
    own.call = &call;
    rtr_trace *trace = NULL;
    rtr_trace *straight = NULL;
    bool ok = cli_open_detached(&call, call.operands[0], &trace) && rtr_replay_check_trace(trace, &call.error) &&
              plan(&own, trace, &call.error) && record_straight(&own, trace, &straight) && restore_all(&own, straight);
    int status = ok ? report(&own, straight) : CLI_BAD;
    if (own.straight)
        fclose(own.straight);
    rtr_trace_close(straight);
    rtr_trace_close(trace);
    return cli_finish(&call, status);
}

const cli_command cli_audit_command = {
    .name = "audit",
    .summary = "Find out whether a core's savestates are complete",
    .operands = "TRACE",
    .help =
        "It runs the trace's inputs straight through, restores at many frames in fresh processes, and reports where "
        "each parts from the straight run. The status is 1 when any does.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON | CLI_MACHINE | CLI_CONTENT | CLI_JOBS,
    .options = options,
    .parse = parse,
    .run = run,
};
