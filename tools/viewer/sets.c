#include "tools/viewer/sets.h"

#include "cheevos/module.h"
#include "tools/author/author.h"
#include "tools/viewer/routes.h"

#include <stdlib.h>
#include <string.h>

static bool add_module(view_library *library, rtr_set *set, const char *path, rtr_error *error)
{
    uint64_t stamp = view_module_stamp(library, path);
    if (stamp != library->module_stamp || !stamp) {
        library->module_stamp = 0;
        rtr_buffer_free(&library->module_text);
        if (!rtr_module_run(path, &library->module_text, error))
            return false;
        library->module_stamp = stamp;
    }
    return rtr_set_read_module(set, path, &library->module_text, error);
}

static bool add_file(view_library *library, rtr_set *set, const char *path, rtr_error *error)
{
    return rtr_names_module(path) ? add_module(library, set, path, error) : rtr_set_add_file(set, path, error);
}

bool view_check_set_files(view_library *library, rtr_error *error)
{
    rtr_set *set;
    bool ok = rtr_set_create("the set", &set, error);
    for (size_t i = 0; ok && i < library->set_files.count; i++)
        ok = add_file(library, set, library->set_files.items[i], error);
    rtr_set_free(set);
    return ok;
}

bool view_load_set(view_library *library, const rtr_words *files, rtr_set **set, rtr_words *unread, rtr_error *error)
{
    bool ok = rtr_set_create("the set", set, error);
    for (size_t i = 0; ok && i < files->count; i++) {
        rtr_error problem;
        if (add_file(library, *set, files->items[i], &problem))
            continue;
        ok = rtr_words_add(&(*set)->problems, strdup(problem.message), error) &&
             rtr_words_add(unread, strdup(rtr_path_name(files->items[i])), error);
    }
    return ok;
}

static json_t *offer_json(const char *path, bool is_chosen)
{
    return json_pack("{s:o, s:o, s:b, s:b}", "file", view_text(path), "name", view_text(rtr_path_name(path)), "module",
                     rtr_names_module(path), "chosen", is_chosen);
}

json_t *view_offers_json(const view_library *library, const view_set_files *found)
{
    json_t *offers = json_array();
    for (size_t i = 0; i < found->used.count; i++)
        if (rtr_words_have(&library->chosen_sets, found->used.items[i]))
            json_array_append_new(offers, offer_json(found->used.items[i], true));
    for (size_t i = 0; i < found->others.count; i++) {
        const char *path = found->others.items[i];
        if (!rtr_names_module(path) || author_looks_like_set(path))
            json_array_append_new(offers, offer_json(path, false));
    }
    return offers;
}

static bool is_offered(const view_library *library, const view_set_files *found, const char *path)
{
    json_t *offers = view_offers_json(library, found);
    bool is_listed = false;
    for (size_t i = 0; i < json_array_size(offers); i++)
        is_listed |= strcmp(json_string_value(json_object_get(json_array_get(offers, i), "file")), path) == 0;
    json_decref(offers);
    return is_listed;
}

static void drop_choices(view_library *library, const view_set_files *found)
{
    rtr_words *chosen = &library->chosen_sets;
    size_t kept = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        if (rtr_words_have(&found->used, chosen->items[i]))
            free(chosen->items[i]);
        else
            chosen->items[kept++] = chosen->items[i];
    }
    chosen->count = kept;
}

static bool choose(view_library *library, const view_set_files *found, const char *path, rtr_error *error)
{
    if (path && !is_offered(library, found, path))
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: it is not among the sets that this trace offers", path);
    drop_choices(library, found);
    library->set_choices++;
    return !path || rtr_words_add(&library->chosen_sets, strdup(path), error);
}

bool view_post_set(view_request *request)
{
    view_entry *entry;
    view_set_files found = {0};
    bool ok = view_need_trace(request, "trace", &entry) &&
              view_find_set_files(request->library, entry, &found, &request->error) &&
              choose(request->library, &found, view_argument(request, "file"), &request->error);
    view_set_files_free(&found);
    return ok;
}
