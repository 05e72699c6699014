#include "tools/cli/cli.h"
#include "tools/cli/cpu/step_report.h"
#include "tools/cli/jobs.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

extern const cli_command cli_singlestep_command;

enum { KEY_OPCODE = CLI_OWN_KEY, KEY_KEEP, KEY_SHOW };
enum { OPCODE_COUNT = 256, USUAL_SHOWN = 10 };

typedef struct case_file {
    char *path;
    size_t passed;
    size_t failed;
    step_cases failures; /* the first few */
    rtr_error error;
} case_file;

typedef struct suite {
    bool filters;
    bool wanted[OPCODE_COUNT];
    bool keeps;
    size_t most_shown;
    RTR_ARRAY(case_file) files;
} suite;

static const struct argp_option options[] = {
    {"opcode", KEY_OPCODE, "LIST", 0, "Run only these opcodes, in hexadecimal, such as a9,6c", 0},
    {"keep", KEY_KEEP, NULL, 0, "Save the first failing case as a trace, to -o or else singlestep-OPCODE-CASE.rtr", 0},
    {"show", KEY_SHOW, "N", 0, "Show at most N failures (default 10)", 0},
    {0},
};

static void parse_opcodes(struct argp_state *state, const char *list, suite *run)
{
    run->filters = true;
    for (const char *next = list;; next++) {
        char *end;
        next += *next == '$';
        unsigned long opcode = strtoul(next, &end, 16);
        if (!isxdigit((unsigned char)*next) || opcode >= OPCODE_COUNT || (*end && *end != ','))
            argp_error(state, "--opcode takes hexadecimal bytes joined by commas, not '%s'", list);
        run->wanted[opcode % OPCODE_COUNT] = true;
        next = end;
        if (!*next)
            break;
    }
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    suite *run = state->input;
    if (key == KEY_OPCODE)
        parse_opcodes(state, text, run);
    else if (key == KEY_KEEP)
        run->keeps = true;
    else if (key == KEY_SHOW)
        run->most_shown = cli_number(state, "--show", text, 0, UINT32_MAX);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

/* Takes the path, which may be NULL for want of memory. */
static bool add_file(suite *run, char *path, rtr_error *error)
{
    if (path && RTR_ARRAY_PUSH(run->files, (case_file){.path = path}))
        return true;
    free(path);
    return rtr_fail_memory(error);
}

/* The suite names each file after its opcode, which spares reading those that the filter would empty. */
static bool is_filtered_out(const suite *run, const char *name)
{
    char *end;
    unsigned long opcode = strtoul(name, &end, 16);
    return run->filters && isxdigit((unsigned char)*name) && end == name + 2 && *end == '.' && !run->wanted[opcode];
}

static bool add_folder(suite *run, const char *folder, rtr_error *error)
{
    rtr_words paths = {0};
    bool ok = rtr_folder_list(folder, "*.json?(.zst)", &paths, error) &&
              (paths.count || rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: has no .json or .json.zst files", folder));
    for (size_t i = 0; ok && i < paths.count; i++)
        if (!is_filtered_out(run, rtr_path_name(paths.items[i])))
            ok = add_file(run, strdup(paths.items[i]), error);
    rtr_words_free(&paths);
    return ok;
}

static void run_cases(const suite *run, case_file *file, step_cases *cases)
{
    size_t count = 0;
    for (size_t i = 0; i < cases->count; i++)
        if (!run->filters || run->wanted[step_opcode(&cases->items[i])])
            cases->items[count++] = cases->items[i];
    if (!step_run_cases(cases->items, count, &file->error))
        return;
    for (size_t i = 0; i < count; i++) {
        if (step_passed(&cases->items[i]))
            file->passed++;
        else if (file->failed++ <= run->most_shown && !RTR_ARRAY_PUSH(file->failures, cases->items[i]))
            rtr_fail_memory(&file->error);
    }
}

static void run_file(void *shared, size_t thread, size_t index)
{
    (void)thread;
    const suite *run = shared;
    case_file *file = &run->files.items[index];
    step_cases cases = {0};
    if (step_read_cases(file->path, &cases, &file->error))
        run_cases(run, file, &cases);
    free(cases.items);
}

static bool run_files(suite *run, unsigned jobs, rtr_error *error)
{
    cli_run_jobs(jobs, run->files.count, run_file, run);
    size_t total = 0;
    for (size_t i = 0; i < run->files.count; i++) {
        const case_file *file = &run->files.items[i];
        total += file->passed + file->failed;
        if (file->error.code) {
            *error = file->error;
            return false;
        }
    }
    return total || rtr_fail(error, RTR_ERROR_NOT_FOUND, "there are no cases%s to run",
                             run->filters ? " with these opcodes" : "");
}

static bool keep_case(cli_call *call, const step_case *item)
{
    char name[sizeof "singlestep-00-18446744073709551615.rtr"];
    snprintf(name, sizeof name, "singlestep-%02x-%zu.rtr", step_opcode(item), item->number);
    const char *given = call->output;
    call->output = given ? given : name;
    rtr_writer *writer;
    bool ok = cli_create_writer(call, &writer);
    if (ok && !step_record_case(item, writer, &call->error)) {
        rtr_writer_abandon(writer);
        ok = false;
    }
    ok = ok && rtr_writer_finish(writer, &call->error);
    if (ok)
        rtr_warn(cli_warnings, "kept case %zu as %s", item->number, call->output);
    call->output = given;
    return ok;
}

static int report(cli_call *call, const suite *run)
{
    size_t passed = 0;
    size_t failed = 0;
    size_t shown = 0;
    const step_case *first_failure = NULL;
    json_t *failures = json_array();
    for (size_t index = 0; index < run->files.count; index++) {
        const case_file *file = &run->files.items[index];
        passed += file->passed;
        failed += file->failed;
        if (file->failed && !first_failure)
            first_failure = file->failures.items;
        for (size_t i = 0; i < file->failures.count && shown < run->most_shown; i++, shown++)
            if (call->json)
                json_array_append_new(failures, step_failure_json(file->path, &file->failures.items[i]));
            else
                step_print_failure(file->path, &file->failures.items[i]);
        if (file->failed && !call->json)
            printf("%s: %zu of %zu cases failed\n", file->path, file->failed, file->passed + file->failed);
    }
    bool ok = !first_failure || !(run->keeps || call->output) || keep_case(call, first_failure);
    if (call->json)
        cli_print_json(
            json_pack("{sI sI sO}", "passed", (json_int_t)passed, "failed", (json_int_t)failed, "failures", failures));
    else
        printf("%zu passed, %zu failed\n", passed, failed);
    json_decref(failures);
    return !ok ? CLI_BAD : failed ? CLI_DIFFERENT : CLI_OK;
}

static int run_command(int argc, char **argv)
{
    suite run = {.most_shown = USUAL_SHOWN};
    cli_call call = cli_parse(&cli_singlestep_command, argc, argv, &run);
    bool ok = true;
    for (int i = 0; ok && i < call.operand_count; i++)
        ok = rtr_file_is_folder(call.operands[i]) ? add_folder(&run, call.operands[i], &call.error)
                                                  : add_file(&run, strdup(call.operands[i]), &call.error);
    int status = ok && run_files(&run, call.jobs, &call.error) ? report(&call, &run) : CLI_BAD;
    for (size_t i = 0; i < run.files.count; i++) {
        free(run.files.items[i].path);
        free(run.files.items[i].failures.items);
    }
    free(run.files.items);
    return cli_finish(&call, status);
}

const cli_command cli_singlestep_command = {
    .name = "singlestep",
    .summary = "Run SingleStepTests cases on the 6502",
    .operands = "PATH...",
    .help = "A PATH is a .json or .json.zst file of cases, or a folder of them.",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .shared = CLI_JSON | CLI_OUTPUT | CLI_JOBS,
    .options = options,
    .parse = parse,
    .run = run_command,
};
