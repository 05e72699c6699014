/* The commands that make a trace small and safe to share. */
#include "replay/repro.h"

#include "cheevos/footprint.h"
#include "cheevos/module.h"
#include "tools/cli/machines.h"
#include "trace/base/words.h"
#include "trace/query/range_list.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

extern const cli_command cli_cut_command;
extern const cli_command cli_strip_command;

enum { KEY_KEEP = CLI_OWN_KEY };

static bool cut(cli_call *call, rtr_trace *trace, uint64_t from, uint64_t to, rtr_trace **made)
{
    rtr_replay_desc desc = cli_replay_desc(call);
    desc.progress = cli_progress("replaying frame");
    bool ok = rtr_repro_cut(trace, &desc, from, to, made, &call->error);
    cli_progress_end();
    return ok;
}

/* A file, or logic, which always compares something. A name may have an arrow in it. */
static bool names_set(const char *text)
{
    bool compares = strpbrk(text, "=<") || (strchr(text, '>') && !strstr(text, "->"));
    bool is_file = rtr_file_exists(text) && !rtr_file_is_folder(text);
    return compares || is_file || rtr_path_has_folder(text) || rtr_path_has_extension(text, "txt") ||
           rtr_path_has_extension(text, "json") || rtr_names_module(text);
}

static bool keep_for_set(const char *name, rtr_trace *trace, rtr_slice frames, rtr_ranges *kept, rtr_error *error)
{
    rtr_set *set = NULL;
    bool ok = rtr_set_open(name, &set, error) && rtr_set_add_presence_beside(set, error) &&
              rtr_set_add_footprint(set, trace, &frames, cli_warnings, kept, error);
    const char *problem;
    for (size_t i = 0; ok && (problem = rtr_set_problem_at(set, i)); i++)
        rtr_warn(cli_warnings, "%s; so nothing is kept for it", problem);
    rtr_set_free(set);
    return ok;
}

static bool choose_kept(const rtr_words *choices, rtr_trace *trace, rtr_slice frames, rtr_ranges *kept,
                        rtr_error *error)
{
    for (size_t i = 0; i < choices->count; i++) {
        const char *choice = choices->items[i];
        bool ok = names_set(choice) ? keep_for_set(choice, trace, frames, kept, error)
                                    : rtr_range_list_parse(trace, choice, kept, error);
        if (!ok)
            return false;
    }
    if (choices->count && !kept->count)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s reads none of the memory that %s has", choices->items[0],
                        rtr_trace_name(trace));
    return true;
}

static bool strip(cli_call *call, const rtr_words *choices, rtr_trace *trace, uint64_t from, uint64_t to,
                  rtr_trace **made)
{
    rtr_ranges kept = {0};
    rtr_trace *stripped = NULL;
    bool ok = choose_kept(choices, trace, (rtr_slice){from, to}, &kept, &call->error) &&
              rtr_repro_strip(trace, to, kept.count ? &kept : NULL, cli_warnings, &stripped, &call->error);
    free(kept.items);
    if (!ok || from == rtr_trace_first_frame(trace)) {
        *made = stripped;
        return ok;
    }
    ok = cut(call, stripped, from, to, made);
    rtr_trace_close(stripped);
    return ok;
}

static void report(const cli_call *call, const rtr_trace *made, bool tells_memory)
{
    uint64_t first = rtr_trace_first_frame(made);
    uint64_t last = rtr_trace_last_frame(made);
    uint64_t kept = 0;
    uint32_t size;
    for (size_t i = 0; rtr_trace_range_at(made, i, &(uint32_t){0}, &size); i++)
        kept += size;
    if (call->json) {
        cli_print_json(json_pack("{s:I, s:I, s:o*}", "first_frame", (json_int_t)first, "last_frame", (json_int_t)last,
                                 "kept_bytes", tells_memory ? json_integer((json_int_t)kept) : NULL));
        return;
    }
    printf("saved frames %" PRIu64 " to %" PRIu64 " in %s", first, last, call->output);
    if (tells_memory)
        printf(", with %" PRIu64 " byte%s of memory", kept, kept == 1 ? "" : "s");
    putchar('\n');
}

/* The result is made in memory, so that a failure replaces nothing. */
static int run(const cli_command *command, int argc, char **argv)
{
    rtr_words choices = {0};
    cli_call call = cli_parse(command, argc, argv, &choices);
    cli_guard_against_crash(&call);
    rtr_trace *trace = NULL;
    rtr_trace *made = NULL;
    uint64_t from;
    uint64_t to;
    bool ok = cli_open_trace(&call, call.operands[0], &trace, &call.error) && cli_span(&call, trace, &from, &to);
    if (ok && command == &cli_cut_command)
        ok = cut(&call, trace, from, to, &made);
    else if (ok)
        ok = strip(&call, &choices, trace, from, to, &made);
    ok = ok && cli_save_trace(&call, made);
    if (ok)
        report(&call, made, choices.count != 0);
    free(choices.items);
    rtr_trace_close(made);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

static int run_cut(int argc, char **argv)
{
    return run(&cli_cut_command, argc, argv);
}

static int run_strip(int argc, char **argv)
{
    return run(&cli_strip_command, argc, argv);
}

static void parse_strip(int key, char *argument, const cli_parser *parser)
{
    rtr_words *choices = parser->input;
    if (key == KEY_KEEP)
        cli_require_memory(parser, RTR_ARRAY_PUSH(*choices, argument));
}

static const cli_option strip_options[] = {
    {"keep", KEY_KEEP, "RANGES|SET", "Keep this memory, or all that this achievement set reads; may be repeated"},
    {0},
};

const cli_command cli_cut_command = {
    .name = "cut",
    .summary = "Keep a span of a trace that still replays by itself",
    .operands = "TRACE [--from WHEN] [--to WHEN] -o TRACE",
    .help =
        "The result begins with a savestate, and is replayed to prove it. Both take the content; without it, the cut "
        "begins at the keyframe before --from. A trace that leaves memory out gets the earlier inputs, and no "
        "savestate.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON | CLI_OUTPUT | CLI_SPAN | CLI_MACHINE | CLI_CONTENT,
    .run = run_cut,
};

const cli_command cli_strip_command = {
    .name = "strip",
    .summary = "Keep only a trace's inputs and check values, and of memory what you choose",
    .operands = "TRACE [--keep RANGES|SET] [--from WHEN] [--to WHEN] -o TRACE",
    .help = "A replay of the result still checks every frame, and `replay -o` makes a whole trace of it again. "
            "With --from it keeps the earlier inputs too, and is proved as a cut is.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_SYMBOLS | CLI_JSON | CLI_OUTPUT | CLI_SPAN | CLI_MACHINE | CLI_CONTENT,
    .options = strip_options,
    .parse = parse_strip,
    .run = run_strip,
};
