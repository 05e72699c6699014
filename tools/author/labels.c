/* A scenario's meta.json keeps the labels that its addresses had when it was recorded. */
#include "tools/author/author.h"
#include "trace/base/text.h"
#include "trace/formats/playtest/playtest.h"

#include <stdlib.h>
#include <string.h>

/* Scenarios may be sorted into folders. The limit ends a loop of links. */
enum { DEEPEST_SCENARIO = 4 };

static bool relabel(json_t *entry, const author_watchlist *list)
{
    const char *place = json_string_value(json_object_get(entry, "address"));
    const char *old = json_string_value(json_object_get(entry, "label"));
    uint64_t address;
    const author_watch *watch = place && rtr_text_to_u64(place, &address) ? author_watchlist_find(list, address) : NULL;
    char *label = watch && watch->address == address ? author_watch_label(watch) : NULL;
    bool changed =
        label && (!old || strcmp(old, label) != 0) && json_object_set_new(entry, "label", json_string(label)) == 0;
    free(label);
    return changed;
}

static bool refresh_file(const char *path, const author_watchlist *list, size_t *count, rtr_error *error)
{
    json_t *meta;
    if (!rtr_json_read(path, &meta, error))
        return false;
    const json_t *addresses = json_object_get(meta, "addresses");
    bool changed = false;
    for (size_t i = 0; i < json_array_size(addresses); i++)
        changed |= relabel(json_array_get(addresses, i), list);
    rtr_buffer text = {0};
    bool ok = !changed || (rtr_json_put(meta, &text, error) &&
                           rtr_file_write(path, RTR_REPLACE_EDITED, text.data, text.size, error));
    *count += ok && changed;
    rtr_buffer_free(&text);
    json_decref(meta);
    return ok;
}

/* A marker may be set at the same moment. */
static bool refresh_scenario(const char *meta_path, const author_watchlist *list, size_t *count, rtr_error *error)
{
    char *folder = rtr_path_folder(meta_path);
    rtr_shared_file *held = NULL;
    bool ok = folder ? rtr_playtest_hold(folder, &held, error) : rtr_fail_memory(error);
    if (ok || error->code == RTR_ERROR_NOT_FOUND)
        ok = refresh_file(meta_path, list, count, error);
    rtr_shared_file_close(held);
    free(folder);
    return ok;
}

void author_refresh_labels(author_job *job, const char *scenarios)
{
    rtr_error error;
    rtr_words paths = {0};
    bool ok = rtr_folder_list(scenarios, "*", &paths, &error);
    for (size_t depth = 0, next = 0; ok && depth <= DEEPEST_SCENARIO; depth++) {
        for (size_t end = paths.count; ok && next < end; next++) {
            const char *path = paths.items[next];
            if (strcmp(rtr_path_name(path), RTR_PLAYTEST_META) != 0)
                ok = rtr_folder_list(path, "!(" RTR_PLAYTEST_SHOTS "|.*)", &paths, &error);
            else if (!refresh_scenario(path, &job->list, &job->relabelled, &error))
                rtr_warn(job->warnings, "%s; its labels are left as they were", error.message);
        }
    }
    if (!ok)
        rtr_warn(job->warnings, "%s; some labels are left as they were", error.message);
    rtr_words_free(&paths);
}
