/* From the command's operands to the list of traces. */
#include "tools/viewer/library.h"
#include "tools/viewer/request.h"
#include "tools/viewer/sets.h"
#include "trace/file/rtr_file.h"
#include "trace/formats/open.h"
#include "trace/formats/playtest/playtest.h"
#include "trace/store/store.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_FOLDER = 8 };

static bool holds(const char *folder, const char *name)
{
    char *path = rtr_format("%s/%s", folder, name);
    bool found = path && rtr_file_exists(path);
    free(path);
    return found;
}

static bool add_root(view_library *library, const char *path, rtr_error *error)
{
    view_root root = {.real = rtr_path_real(path)};
    if (!root.real)
        return rtr_fail_errno(error, "%s", path);
    /* A path must not pass for a name in the store. */
    root.path = rtr_format("%s%.*s", view_stored_name(path) ? "./" : "", (int)rtr_path_trimmed_length(path), path);
    if (root.path && RTR_ARRAY_PUSH(library->roots, root))
        return true;
    free(root.path);
    free(root.real);
    return rtr_fail_memory(error);
}

static bool add_named(view_library *library, const char *operand, rtr_error *error)
{
    bool is_path = rtr_file_exists(operand);
    rtr_trace *trace;
    if (!rtr_named_open(library->store, operand, library->warnings, &trace, error))
        return false;
    rtr_trace_close(trace);
    if (!is_path)
        return rtr_words_add(&library->named, rtr_format(VIEW_STORE_PREFIX "%s", operand), error);
    return add_root(library, operand, error) &&
           rtr_words_add(&library->named, strdup(library->roots.items[library->roots.count - 1].path), error);
}

static bool names_stored_trace(const view_library *library)
{
    for (size_t i = 0; i < library->named.count; i++)
        if (view_stored_name(library->named.items[i]))
            return true;
    return false;
}

static bool add_operand(view_library *library, const char *operand, rtr_error *error)
{
    if (holds(operand, "data.mdb")) {
        if (library->lists_store || names_stored_trace(library))
            return rtr_fail(error, RTR_ERROR_INVALID, "%s: only one store can be viewed at a time", operand);
        library->store = operand;
        library->lists_store = true;
        return true;
    }
    if (rtr_file_is_folder(operand) && !holds(operand, RTR_PLAYTEST_RECORDING)) {
        library->has_folders = true;
        return add_root(library, operand, error);
    }
    if (view_names_set_file(operand))
        return rtr_words_add(&library->set_files, strdup(operand), error);
    return add_named(library, operand, error);
}

bool view_library_init(view_library *library, char **operands, int count, rtr_error *error)
{
    library->places = json_object();
    for (int i = 0; i < count; i++)
        if (!add_operand(library, operands[i], error))
            return false;
    if (!library->has_folders && !library->named.count && !library->lists_store) {
        library->lists_store = library->has_folders = true;
        if (!add_root(library, ".", error))
            return false;
    }
    return view_check_set_files(library, error) && view_library_scan(library, error);
}

bool view_library_contains(const view_library *library, const char *path)
{
    char *real = rtr_path_real(path);
    bool inside = false;
    for (size_t i = 0; real && !inside && i < library->roots.count; i++)
        inside = rtr_path_is_within(real, library->roots.items[i].real);
    free(real);
    return inside;
}

static bool is_passed_over(const char *name)
{
    return name[0] == '.' || strcmp(name, "node_modules") == 0 || rtr_path_has_extension(name, &RTR_PART_SUFFIX[1]);
}

/* Links to folders are not followed, which also keeps it out of loops. */
static bool walk(const view_library *library, const char *folder, unsigned depth, rtr_words *found, rtr_error *error)
{
    if (holds(folder, RTR_PLAYTEST_RECORDING))
        return rtr_words_add(found, strdup(folder), error);
    /* What cannot be listed has no traces to show. */
    rtr_words names = {0};
    if (depth < DEEPEST_FOLDER)
        rtr_folder_names(folder, &names, &(rtr_error){0});
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *name = names.items[i];
        if (is_passed_over(name))
            continue;
        bool is_bare = strcmp(folder, ".") == 0 && !view_stored_name(name);
        char *path = is_bare ? strdup(name) : rtr_format("%s/%s", folder, name);
        rtr_file_kind kind = path ? rtr_file_status_of(path).kind : RTR_FILE_MISSING;
        if (!path)
            ok = rtr_fail_memory(error);
        else if (kind == RTR_FILE_FOLDER && !rtr_file_is_link(path))
            ok = walk(library, path, depth + 1, found, error);
        else if (kind == RTR_FILE_REGULAR && rtr_path_has_extension(name, "rtr") &&
                 view_library_contains(library, path))
            ok = rtr_words_add(found, strdup(path), error);
        free(path);
    }
    rtr_words_free(&names);
    return ok;
}

static bool list_store(const view_library *library, rtr_words *found, rtr_error *error)
{
    if (!holds(library->store, "data.mdb") || !(library->lists_store || view_library_contains(library, library->store)))
        return true;
    rtr_store_listing *listing = NULL;
    rtr_store *store = NULL;
    bool ok = rtr_store_open(library->store, false, &store, error) && rtr_store_list(store, &listing, error);
    rtr_store_close(store);
    const rtr_store_entry *entry;
    for (size_t i = 0; ok && (entry = rtr_store_listing_at(listing, i)); i++)
        ok = rtr_words_add(found, rtr_format(VIEW_STORE_PREFIX "%s", entry->name), error);
    rtr_store_listing_free(listing);
    return ok;
}

/* A page can only ask for names that are UTF-8, so an entry goes by its name as JSON has it. */
view_entry *view_library_find(const view_library *library, const char *name)
{
    const json_t *place = json_object_get(library->places, name);
    return place ? library->entries.items[json_integer_value(place)] : NULL;
}

static view_entry *add_entry(view_library *library, const char *name, json_t *label)
{
    size_t place = library->entries.count;
    view_entry *entry = calloc(1, sizeof *entry + strlen(name) + 1);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers */
    if (!entry || !RTR_ARRAY_RESERVE(library->entries, place + 1) ||
        json_object_set_new(library->places, json_string_value(label), view_integer(place)) != 0) {
        free(entry);
        return NULL;
    }
    entry->label = json_incref(label);
    memcpy(entry->name, name, strlen(name) + 1);
    library->entries.items[library->entries.count++] = entry;
    return entry;
}

static bool list_entry(view_library *library, const char *name, rtr_error *error)
{
    json_t *label = view_text(name);
    view_entry *entry = label ? view_library_find(library, json_string_value(label)) : NULL;
    if (label && !entry)
        entry = add_entry(library, name, label);
    json_decref(label);
    if (!entry)
        return rtr_fail_memory(error);
    entry->listed = true;
    return true;
}

bool view_library_scan(view_library *library, rtr_error *error)
{
    rtr_words found = {0};
    bool ok = list_store(library, &found, error);
    for (size_t i = 0; ok && i < library->roots.count; i++)
        ok = walk(library, library->roots.items[i].path, 0, &found, error);
    rtr_mutex_lock(&library->lock);
    for (size_t i = 0; ok && i < library->entries.count; i++)
        library->entries.items[i]->listed = false;
    for (size_t i = 0; ok && i < library->named.count; i++)
        ok = list_entry(library, library->named.items[i], error);
    for (size_t i = 0; ok && i < found.count; i++)
        ok = list_entry(library, found.items[i], error);
    rtr_mutex_unlock(&library->lock);
    rtr_words_free(&found);
    return ok;
}
