#include "replay/pictures.h"
#include "replay/worker.h"
#include "tools/checks/assertions/suite.h"
#include "tools/checks/shrink/shrink.h"
#include "tools/cli/program.h"

#include <string.h>

extern const cli_command cli_record_command, cli_replay_command, cli_audit_command, cli_bisect_command,
    cli_shrink_command, cli_cut_command, cli_strip_command, cli_diff_command, cli_info_command, cli_get_command,
    cli_dump_command, cli_changes_command, cli_search_command, cli_mark_command, cli_check_command, cli_salvage_command,
    cli_import_command, cli_export_command, cli_list_command, cli_remove_command, cli_cheevos_command, cli_lint_command,
    cli_test_command, cli_init_command, cli_sync_command, cli_report_command, cli_singlestep_command,
    cli_disasm_command, cli_who_wrote_command, cli_debug_command, cli_autotest_command, cli_diagnose_command,
    cli_retroarch_command;

/* These have no `run`: each is a program beside this one. */
static const cli_command play = {.name = "play", .summary = "Play a game in a window, and record it"};
static const cli_command view = {.name = "view", .summary = "Look through traces in a browser"};

/* In the order of --help. */
static const cli_command *const commands[] = {
    &cli_record_command,
    &cli_replay_command,
    &cli_audit_command,
    &cli_bisect_command,
    &cli_shrink_command,
    &cli_cut_command,
    &cli_strip_command,
    &cli_diff_command,
    &cli_info_command,
    &cli_get_command,
    &cli_dump_command,
    &cli_changes_command,
    &cli_search_command,
    &cli_mark_command,
    &cli_check_command,
    &cli_salvage_command,
    &cli_import_command,
    &cli_export_command,
    &cli_list_command,
    &cli_remove_command,
    &cli_cheevos_command,
    &cli_lint_command,
    &cli_test_command,
    &cli_init_command,
    &cli_sync_command,
    &cli_report_command,
    &cli_singlestep_command,
    &cli_disasm_command,
    &cli_who_wrote_command,
    &cli_debug_command,
    &cli_autotest_command,
    &cli_diagnose_command,
    &cli_retroarch_command,
    &play,
    &view,
    NULL,
};

/* What this program can be started again to do; see trace/base/os/child.h. */
static const rtr_worker *const workers[] = {
    &cli_guard_worker, &rtr_replay_worker, &rtr_pictures_worker, &test_worker, &shrink_worker, NULL,
};

static const cli_command *find_command(const char *name)
{
    for (const cli_command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

static void print_usage(FILE *out)
{
    fputs("Usage: retrace COMMAND [ARGUMENT...]\n"
          "Record, replay, compare and test emulator runs.\n\n",
          out);
    for (const cli_command *const *command = commands; *command; command++)
        fprintf(out, "  %-11s %s\n", (*command)->name, (*command)->summary);
    fputs("\n`retrace COMMAND --help` describes a command.\n"
          "Exit status: 0 success; 1 a difference, desync or failed assertion; 2 bad usage or bad input.\n",
          out);
}

static int run(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return CLI_BAD;
    }
    bool asks_help = strcmp(argv[1], "help") == 0 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;
    if (asks_help && argc == 2) {
        print_usage(stdout);
        return CLI_OK;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("retrace " RTR_VERSION);
        return CLI_OK;
    }
    const char *name = argv[asks_help ? 2 : 1];
    const cli_command *command = find_command(name);
    if (!command) {
        fprintf(stderr, "retrace: there is no command '%s'; `retrace --help` lists them\n", name);
        return CLI_BAD;
    }
    char program[64];
    char help[] = "--help";
    snprintf(program, sizeof program, "retrace %s", command->name);
    argv[1] = program;
    if (asks_help)
        argv[2] = help;
    return command->run ? command->run(argc - 1, argv + 1) : cli_run_sibling(command->name, argv + 1);
}

int main(int argc, char **argv)
{
    return cli_main(argc, argv, run, workers);
}
