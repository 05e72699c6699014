#include "tools/checks/shots/pages.h"
#include "trace/base/file.h"

#include <stdlib.h>

/* The files are gone through twice: first to see that none is in the way, and then to write them. */
typedef struct report_folder {
    const char *path;
    bool replace;
    bool writing;
    rtr_error *error;
} report_folder;

static bool put_file(const report_folder *report, const char *subfolder, const char *name, const rtr_buffer *contents)
{
    char *folder = rtr_format("%s/%s", report->path, subfolder);
    char *path = rtr_format("%s/%s%s", report->path, subfolder, name);
    bool ok = (folder && path) || rtr_fail_memory(report->error);
    if (ok && report->writing)
        ok = rtr_buffer_check(contents, report->error) && rtr_folder_make(folder, report->error) &&
             rtr_file_write(path, report->replace, contents->data, contents->size, report->error);
    else if (ok)
        ok = rtr_output_check(path, report->replace, report->error);
    free(folder);
    free(path);
    return ok;
}

static bool put_pictures(const report_folder *report, const shot_comparison *comparison, const shot_pair *pair)
{
    static const char *const folders[SHOT_SIDES] = {"", SHOT_THEIR_FOLDER};
    rtr_error *error = report->error;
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

bool shot_write_folder(const shot_comparison *comparison, const char *path, bool replace, rtr_error *error)
{
    if (!*path)
        return rtr_fail(error, RTR_ERROR_INVALID, "the report needs the name of a folder");
    return put_files(&(report_folder){path, replace, false, error}, comparison) &&
           put_files(&(report_folder){path, replace, true, error}, comparison);
}
