/* `report`: a trace's shots as files, with a manifest and pages. */
#include "tools/cli/cli.h"
#include "tools/cli/shots/pages.h"

#include <stdlib.h>
#include <string.h>

enum { KEY_AGAINST = CLI_OWN_KEY };

extern const cli_command cli_report_command;

/* The files are gone through twice: first to see that none is in the way, and then to write them. */
typedef struct report_folder {
    cli_call *call;
    bool writing;
} report_folder;

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    if (key != KEY_AGAINST)
        return ARGP_ERR_UNKNOWN;
    *(const char **)state->input = argument;
    return 0;
}

static bool put_file(const report_folder *report, const char *subfolder, const char *name, const rtr_buffer *contents)
{
    cli_call *call = report->call;
    char *folder = rtr_format("%s/%s", call->output, subfolder);
    char *path = rtr_format("%s/%s%s", call->output, subfolder, name);
    bool ok = (folder && path) || rtr_fail_memory(&call->error);
    if (ok && report->writing)
        ok = rtr_buffer_check(contents, &call->error) && rtr_folder_make(folder, &call->error) &&
             rtr_file_write(path, call->force, contents->data, contents->size, &call->error);
    else if (ok)
        ok = rtr_output_check(path, call->force, &call->error);
    free(folder);
    free(path);
    return ok;
}

static bool put_pictures(const report_folder *report, const shot_comparison *comparison, const shot_pair *pair)
{
    static const char *const folders[SHOT_SIDES] = {"", SHOT_THEIR_FOLDER};
    rtr_error *error = &report->call->error;
    rtr_buffer png = {0};
    rtr_image images[SHOT_SIDES] = {0};
    rtr_image panels = {0};
    bool ok = true;
    for (unsigned side = 0; ok && side < SHOT_SIDES; side++)
        if (pair->sides[side].present && (side == SHOT_OURS || shot_differs(pair)))
            ok = (!report->writing || shot_load(comparison, pair, side, &png, &images[side], error)) &&
                 put_file(report, folders[side], pair->file, &png);
    png.size = 0;
    if (ok && pair->verdict == SHOT_CHANGED)
        ok = (!report->writing || (rtr_image_side_by_side(&images[SHOT_THEIRS], &images[SHOT_OURS], &panels, error) &&
                                   rtr_image_to_png(&panels, &png, error))) &&
             put_file(report, SHOT_DIFF_FOLDER, pair->file, &png);
    free(panels.rgb);
    free(images[SHOT_OURS].rgb);
    free(images[SHOT_THEIRS].rgb);
    rtr_buffer_free(&png);
    return ok;
}

static void put_manifest(rtr_buffer *text, const shot_comparison *comparison)
{
    json_t *manifest = shot_manifest(comparison);
    char *dumped = json_dumps(manifest, JSON_INDENT(2));
    if (dumped)
        rtr_buffer_printf(text, "%s\n", dumped);
    else
        text->failed = true;
    free(dumped);
    json_decref(manifest);
}

static bool put_files(const report_folder *report, const shot_comparison *comparison)
{
    static const struct {
        const char *name;
        void (*put)(rtr_buffer *text, const shot_comparison *comparison);
    } documents[] = {{"index.html", shot_put_html}, {"index.md", shot_put_markdown}, {"manifest.json", put_manifest}};
    bool ok = true;
    for (size_t i = 0; ok && i < comparison->pairs.count; i++)
        ok = put_pictures(report, comparison, &comparison->pairs.items[i]);
    for (size_t i = 0; ok && i < RTR_COUNT(documents); i++) {
        rtr_buffer text = {0};
        if (report->writing)
            documents[i].put(&text, comparison);
        ok = put_file(report, "", documents[i].name, &text);
        rtr_buffer_free(&text);
    }
    return ok;
}

static bool print_result(cli_call *call, const shot_comparison *comparison)
{
    if (call->json) {
        cli_print_json(shot_manifest(comparison));
        return true;
    }
    rtr_buffer text = {0};
    shot_put_summary(&text, comparison);
    bool ok = rtr_buffer_check(&text, &call->error);
    if (ok)
        fputs((char *)text.data, stdout);
    rtr_buffer_free(&text);
    return ok;
}

static bool make_report(cli_call *call, shot_comparison *comparison)
{
    if (!shot_comparison_make(comparison, &call->error))
        return false;
    if (!comparison->pairs.count)
        return rtr_fail(&call->error, RTR_ERROR_NOT_FOUND, "%s has no shots; a script takes one with `shot LABEL`",
                        call->operands[0]);
    if (call->output && !call->output[0])
        return rtr_fail(&call->error, RTR_ERROR_INVALID, "-o needs the name of a folder");
    return (!call->output || (put_files(&(report_folder){call, false}, comparison) &&
                              put_files(&(report_folder){call, true}, comparison))) &&
           print_result(call, comparison);
}

static int run(int argc, char **argv)
{
    const char *against = NULL;
    cli_call call = cli_parse(&cli_report_command, argc, argv, &against);
    shot_comparison comparison = {.names = {call.operands[0], against}};
    bool ok = true;
    for (unsigned side = 0; ok && side < SHOT_SIDES; side++)
        ok = !comparison.names[side] ||
             cli_open_trace(&call, comparison.names[side], &comparison.traces[side], &call.error);
    ok = ok && make_report(&call, &comparison);
    shot_comparison_free(&comparison);
    for (unsigned side = 0; side < SHOT_SIDES; side++)
        if (comparison.traces[side])
            rtr_trace_close(comparison.traces[side]);
    return cli_finish(&call, !ok ? CLI_BAD : comparison.difference_count ? CLI_DIFFERENT : CLI_OK);
}

const cli_command cli_report_command = {
    .name = "report",
    .summary = "Write a trace's shots as PNG files and pages, and compare them with another's",
    .operands = "TRACE",
    .help = "-o names a folder for LABEL.png, manifest.json, index.html and index.md; without it the shots are only "
            "listed. The exit status is 1 when a shot was changed, added or removed.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON | CLI_OUTPUT,
    .options =
        (const struct argp_option[]){
            {"against", KEY_AGAINST, "OTHER", 0, "Compare each shot with the one of its label in this trace", 0}, {0}},
    .parse = parse_option,
    .run = run,
};
