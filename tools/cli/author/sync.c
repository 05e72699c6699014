#include "tools/author/author.h"
#include "tools/cli/cli.h"

#include <string.h>

extern const cli_command cli_sync_command;

enum { KEY_NOTES = CLI_OWN_KEY, KEY_SET, KEY_LONGEST, KEY_CHECK };
enum { USUAL_LONGEST = 1024, MOST_LONGEST = 1 << 20, NAMES_SHOWN = 3 };

static const cli_option options[] = {
    {"notes", KEY_NOTES, "FILE", "Take the notes from this file instead of DIR's"},
    {"set", KEY_SET, "FILE", "Check this set file or cruncheevos module instead of DIR's; may be repeated"},
    {"longest", KEY_LONGEST, "BYTES", "Record this much of each array (default 1024)"},
    {"check", KEY_CHECK, NULL,
     "Write nothing; exit 1 if watchlist.lua is out of date, an address lacks a note, or lint finds a mistake"},
    {0},
};

static void parse(int key, char *argument, const cli_parser *parser)
{
    author_job *job = parser->input;
    switch (key) {
    case KEY_NOTES:
        free(job->notes_path);
        job->notes_path = strdup(argument);
        cli_require_memory(parser, job->notes_path);
        break;
    case KEY_SET:
        cli_require_memory(parser, rtr_words_add(&job->set_paths, strdup(argument), &(rtr_error){0}));
        break;
    case KEY_LONGEST:
        job->longest = (uint32_t)cli_number(parser, "--longest", argument, 1, MOST_LONGEST);
        break;
    case KEY_CHECK:
        job->only_checks = true;
        break;
    default:
        break;
    }
}

static void warn_of_long_notes(const author_job *job)
{
    const rtr_notes *notes = &job->set->notes;
    for (size_t i = 0; i < notes->count; i++)
        if (notes->items[i].bytes > RTR_MAX(job->longest, sizeof(uint32_t)))
            rtr_warn(cli_warnings,
                     "the note at 0x%04x has %u bytes; the first %u are recorded (see --longest), and any that the "
                     "set reads",
                     notes->items[i].address, notes->items[i].bytes, job->longest);
}

static void print_names(const json_t *names)
{
    size_t count = json_array_size(names);
    for (size_t i = 0; i < RTR_MIN(count, NAMES_SHOWN); i++)
        printf("%s%s", i ? "; " : "", json_string_value(json_array_get(names, i)));
    if (count > NAMES_SHOWN)
        printf("; and %zu more", count - NAMES_SHOWN);
    putchar('\n');
}

static void print_coverage(const json_t *uncovered, const json_t *pointers)
{
    puts(json_array_size(uncovered) ? "The set reads these addresses, which no note covers, so they are not recorded:"
                                    : "The notes cover every address that the set reads directly.");
    for (size_t i = 0; i < json_array_size(uncovered); i++) {
        json_int_t address;
        int bytes;
        int note_bytes;
        json_t *readers;
        json_unpack(json_array_get(uncovered, i), "{sI si si so}", "address", &address, "bytes", &bytes, "note_bytes",
                    &note_bytes, "readers", &readers);
        printf("  0x%04x  %2d-bit  ", (uint32_t)address, 8 * bytes);
        if (note_bytes)
            printf("(its note covers %d bits)  ", 8 * note_bytes);
        print_names(readers);
    }
    if (json_array_size(pointers)) {
        fputs("These read through pointers, whose targets need notes too: ", stdout);
        print_names(pointers);
    }
}

static bool has_logic(const rtr_set *set)
{
    return set->achievements.count || set->leaderboards.count || set->presence.displays.count;
}

static void print_findings(const rtr_findings *findings)
{
    rtr_buffer text = {0};
    rtr_findings_put(findings, &text);
    if (text.size)
        fwrite(text.data, 1, text.size, stdout);
    rtr_buffer_free(&text);
}

static void print_guesses(const rtr_notes *notes)
{
    const char *heading = "These sizes are guessed from a note's prose; a tag such as [16-bit] would settle them:\n";
    for (const rtr_note *note = notes->items; note != RTR_ARRAY_END(*notes); note++) {
        if (!note->is_guessed)
            continue;
        printf("%s  0x%04x  %u byte%s  %s\n", heading, note->address, note->bytes, note->bytes == 1 ? "" : "s",
               note->label);
        heading = "";
    }
}

static json_t *guesses_json(const rtr_notes *notes)
{
    json_t *list = json_array();
    for (const rtr_note *note = notes->items; note != RTR_ARRAY_END(*notes); note++)
        if (note->is_guessed)
            json_array_append_new(
                list, json_pack("{sI sI}", "address", (json_int_t)note->address, "bytes", (json_int_t)note->bytes));
    return list;
}

static void print_report(const author_job *job)
{
    const char *change = job->only_checks ? "is out of date" : "written";
    printf("%s %s: %zu columns for the %zu notes of %s\n", job->lua_path, job->was_current ? "is up to date" : change,
           job->list.count, job->set->notes.count, rtr_path_name(job->notes_path));
    if (job->relabelled)
        printf("Labels changed in %zu scenario%s.\n", job->relabelled, job->relabelled == 1 ? "" : "s");
    print_guesses(&job->set->notes);
    if (has_logic(job->set))
        print_coverage(job->uncovered, job->through_pointers);
    print_findings(&job->findings);
    if (!job->set_is_whole)
        puts("Part of the set could not be read, and is not checked.");
    else if (!has_logic(job->set))
        puts("No set was found to check the notes against; --set names one.");
}

static int report(const author_job *job, cli_call *call)
{
    warn_of_long_notes(job);
    for (size_t i = 0; i < job->modules_not_run.count; i++)
        rtr_warn(cli_warnings,
                 "%s is not named after its folder, so it was not run; if it is the set, give it to --set",
                 job->modules_not_run.items[i]);
    if (job->only_checks && job->modules_not_run.count && !job->set->achievements.count) {
        rtr_fail(&call->error, RTR_ERROR_NOT_FOUND, "%s: no achievements were checked", job->folder);
        return CLI_BAD;
    }
    if (call->json)
        cli_print_json(json_pack("{so sI sI sb sI sb sO sO so*}", "guessed", guesses_json(&job->set->notes), "notes",
                                 (json_int_t)job->set->notes.count, "columns", (json_int_t)job->list.count,
                                 "was_current", job->was_current, "relabelled", (json_int_t)job->relabelled,
                                 "set_checked", job->set_is_whole && has_logic(job->set), "uncovered", job->uncovered,
                                 "through_pointers", job->through_pointers, "findings",
                                 job->only_checks ? rtr_findings_json(&job->findings) : NULL));
    else
        print_report(job);
    bool is_in_order =
        job->was_current && job->set_is_whole && !json_array_size(job->uncovered) && !job->findings.count;
    return job->only_checks && !is_in_order ? CLI_DIFFERENT : CLI_OK;
}

static int run(int argc, char **argv)
{
    author_job job = {.longest = USUAL_LONGEST, .warnings = cli_warnings};
    cli_call call = cli_parse(&cli_sync_command, argc, argv, &job);
    job.folder = author_trim_folder(call.operands[0]);
    int status = author_sync(&job, &call.error) ? report(&job, &call) : CLI_BAD;
    if (!job.notes_path && call.error.code == RTR_ERROR_EXISTS)
        rtr_fail_in(&call.error, "choose the notes with --notes");
    author_job_free(&job);
    return cli_finish(&call, status);
}

const cli_command cli_sync_command = {
    .name = "sync",
    .summary = "Turn a game's code notes into the recorder's watchlist",
    .operands = "DIR",
    .help = "Writes DIR/watchlist.lua from <id>-Notes.json, brings the labels in DIR/scenarios up to date, and lists "
            "the addresses that the set reads and no note covers. The set is DIR's <id>.json, <id>-User.txt, "
            "<id>-Rich.txt and the cruncheevos module with DIR's own name, such as my-game/my-game.js, or else set.js, "
            "which is run "
            "with node.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON,
    .options = options,
    .parse = parse,
    .run = run,
};
