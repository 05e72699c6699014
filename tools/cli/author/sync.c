#include "tools/cli/author/coverage.h"
#include "tools/cli/author/game_folder.h"
#include "tools/cli/author/set_module.h"
#include "trace/base/text.h"

#include <string.h>

extern const cli_command cli_sync_command;

enum { KEY_NOTES = CLI_OWN_KEY, KEY_SET, KEY_LONGEST, KEY_CHECK };
enum { USUAL_LONGEST = 1024, MOST_LONGEST = 1 << 20 };

typedef struct syncing {
    char *notes_path;
    rtr_words set_paths;
    uint32_t longest;
    bool check;

    const char *folder;
    char *lua_path;
    rtr_set *set;
    bool set_is_whole;
    cli_watchlist list;
    bool was_current;
    size_t relabelled;
} syncing;

static const struct argp_option options[] = {
    {"notes", KEY_NOTES, "FILE", 0, "Take the notes from this file instead of DIR's", 0},
    {"set", KEY_SET, "FILE", 0, "Check this set file or cruncheevos module instead of DIR's; may be repeated", 0},
    {"longest", KEY_LONGEST, "BYTES", 0, "Record this much of each array (default 1024)", 0},
    {"check", KEY_CHECK, NULL, 0, "Write nothing; exit 1 if watchlist.lua is out of date or an address lacks a note",
     0},
    {0},
};

static error_t parse(int key, char *argument, struct argp_state *state)
{
    syncing *job = state->input;
    switch (key) {
    case KEY_NOTES:
        free(job->notes_path);
        job->notes_path = strdup(argument);
        return job->notes_path ? 0 : ENOMEM;
    case KEY_SET:
        return RTR_ARRAY_PUSH(job->set_paths, strdup(argument)) && job->set_paths.items[job->set_paths.count - 1]
                   ? 0
                   : ENOMEM;
    case KEY_LONGEST:
        job->longest = (uint32_t)cli_number(state, "--longest", argument, 1, MOST_LONGEST);
        return 0;
    case KEY_CHECK:
        job->check = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static bool load_notes(syncing *job, rtr_error *error)
{
    if (!rtr_file_is_folder(job->folder))
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: no such folder; `retrace init` makes one", job->folder);
    if (!job->notes_path && !cli_find_notes(job->folder, &job->notes_path, error))
        return false;
    if (!rtr_set_create(job->folder, &job->set, error))
        return false;
    return rtr_path_has_extension(job->notes_path, "txt")
               ? rtr_set_add_file(job->set, job->notes_path, error)
               : rtr_notes_load(&job->set->notes, job->notes_path, cli_warnings, error);
}

/* A set that is half written must not hold up the watchlist. */
static bool load_set(syncing *job, rtr_error *error)
{
    bool must_load = job->check || job->set_paths.count;
    if (!job->set_paths.count && !cli_find_set_files(job->folder, job->notes_path, &job->set_paths, error))
        return false;
    job->set_is_whole = true;
    for (size_t i = 0; i < job->set_paths.count; i++) {
        const char *path = job->set_paths.items[i];
        if (strcmp(path, job->notes_path) == 0 || cli_add_set_file(job->set, path, error))
            continue;
        if (must_load)
            return false;
        rtr_warn(cli_warnings, "%s, so its addresses are not checked", error->message);
        job->set_is_whole = false;
    }
    for (size_t i = 0; i < job->set->problems.count; i++)
        rtr_warn(cli_warnings, "%s", job->set->problems.items[i]);
    job->set_is_whole &= !job->set->problems.count;
    return true;
}

static bool make_watchlist(syncing *job, rtr_error *error)
{
    const rtr_notes *notes = &job->set->notes;
    for (size_t i = 0; i < notes->count; i++)
        if (notes->items[i].bytes > RTR_MAX(job->longest, sizeof(uint32_t)))
            rtr_warn(cli_warnings,
                     "the note at 0x%04x has %u bytes; the first %u are recorded (see --longest), and any that the "
                     "set reads",
                     notes->items[i].address, notes->items[i].bytes, job->longest);
    rtr_reads reads = {0};
    bool ok = rtr_set_list_reads(job->set, &reads, error) &&
              cli_watchlist_make(notes, &reads, job->longest, &job->list, error);
    free(reads.items);
    return ok;
}

static bool set_aside(const char *path, rtr_error *error)
{
    char *spare = rtr_format("%s.old", path);
    for (unsigned number = 2; spare && rtr_file_exists(spare); number++) {
        free(spare);
        spare = rtr_format("%s.old%u", path, number);
    }
    bool ok = spare ? rename(path, spare) == 0 || rtr_fail_errno(error, "%s", spare) : rtr_fail_memory(error);
    if (ok)
        rtr_warn(cli_warnings, "%s was not generated, so it is kept as %s", path, spare);
    free(spare);
    return ok;
}

/* Line ends and the opening comment do not count, so a checkout on Windows or playtest's own file is current. */
static bool compare_with_file(const char *path, const rtr_buffer *lua, bool *is_generated)
{
    rtr_lines lines;
    rtr_error unreadable;
    if (!rtr_lines_open(path, &lines, &unreadable))
        return false;
    *is_generated = rtr_lines_next(&lines) && strstr(lines.text, CLI_WATCHLIST_OPENING) == lines.text;
    const char *rest = strchr((const char *)lua->data, '\n') + 1;
    bool same = *is_generated;
    while (same && rtr_lines_next(&lines)) {
        same = !lines.length || (strncmp(rest, lines.text, lines.length) == 0 && rest[lines.length] == '\n');
        rest += same && lines.length ? lines.length + 1 : 0;
    }
    return rtr_lines_close(&lines, &unreadable) && same && !*rest;
}

static bool save(syncing *job, rtr_error *error)
{
    rtr_buffer lua = {0};
    char *scenarios = rtr_format("%s/scenarios", job->folder);
    job->lua_path = rtr_format("%s/watchlist.lua", job->folder);
    bool ok = scenarios && job->lua_path;
    if (!ok)
        rtr_fail_memory(error);
    ok = ok && cli_watchlist_to_lua(&job->list, rtr_path_name(job->notes_path), &lua, error);
    bool is_generated = false;
    job->was_current = ok && compare_with_file(job->lua_path, &lua, &is_generated);
    if (ok && !job->check && !job->was_current)
        ok = (is_generated || !rtr_file_exists(job->lua_path) || set_aside(job->lua_path, error)) &&
             rtr_file_write(job->lua_path, RTR_REPLACE_EDITED, lua.data, lua.size, error);
    if (ok && !job->check)
        job->relabelled = cli_refresh_labels(scenarios, &job->list);
    rtr_buffer_free(&lua);
    free(scenarios);
    return ok;
}

static bool has_logic(const rtr_set *set)
{
    return set->achievements.count || set->leaderboards.count || set->presence.displays.count;
}

static void print_report(const syncing *job, const json_t *report)
{
    const char *change = job->check ? "is out of date" : "written";
    printf("%s %s: %zu columns for the %zu notes of %s\n", job->lua_path, job->was_current ? "is up to date" : change,
           job->list.count, job->set->notes.count, rtr_path_name(job->notes_path));
    if (job->relabelled)
        printf("Labels changed in %zu scenario%s.\n", job->relabelled, job->relabelled == 1 ? "" : "s");
    if (has_logic(job->set))
        cli_print_coverage(report);
    if (!job->set_is_whole)
        puts("Part of the set could not be read, and is not checked.");
    else if (!has_logic(job->set))
        puts("No set was found to check the notes against; --set names one.");
}

static int report_on(const syncing *job, cli_call *call)
{
    json_t *report = json_pack("{s:I, s:I, s:b, s:I, s:b}", "notes", (json_int_t)job->set->notes.count, "columns",
                               (json_int_t)job->list.count, "was_current", job->was_current, "relabelled",
                               (json_int_t)job->relabelled, "set_checked", job->set_is_whole && has_logic(job->set));
    bool ok = cli_check_coverage(job->set, &job->list, report, &call->error);
    if (ok && call->json)
        cli_print_json(json_incref(report));
    else if (ok)
        print_report(job, report);
    bool is_in_order = job->was_current && job->set_is_whole && !json_array_size(json_object_get(report, "uncovered"));
    json_decref(report);
    return !ok ? CLI_BAD : job->check && !is_in_order ? CLI_DIFFERENT : CLI_OK;
}

static int run(int argc, char **argv)
{
    syncing job = {.longest = USUAL_LONGEST};
    cli_call call = cli_parse(&cli_sync_command, argc, argv, &job);
    job.folder = cli_trim_folder(call.operands[0]);
    bool ok = load_notes(&job, &call.error) && load_set(&job, &call.error) && make_watchlist(&job, &call.error) &&
              save(&job, &call.error);
    int status = ok ? report_on(&job, &call) : CLI_BAD;
    free(job.list.items);
    rtr_set_free(job.set);
    free(job.lua_path);
    free(job.notes_path);
    rtr_words_free(&job.set_paths);
    return cli_finish(&call, status);
}

const cli_command cli_sync_command = {
    .name = "sync",
    .summary = "Turn a game's code notes into the recorder's watchlist",
    .operands = "DIR",
    .help = "Writes DIR/watchlist.lua from <id>-Notes.json, brings the labels in DIR/scenarios up to date, and lists "
            "the addresses that the set reads and no note covers. The set is DIR's <id>.json, <id>-User.txt, "
            "<id>-Rich.txt and cruncheevos module, which is run with node.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON,
    .options = options,
    .parse = parse,
    .run = run,
};
