/* From the command's operands to the list of traces. */
#include "tools/viewer/library.h"
#include "tools/viewer/sets.h"
#include "trace/file/rtr_file.h"
#include "trace/formats/playtest/playtest.h"
#include "trace/store/store.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
    view_root root = {.real = realpath(path, NULL)};
    if (!root.real)
        return rtr_fail_errno(error, "%s", path);
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    /* A path must not pass for a name in the store. */
    root.path = rtr_format("%s%.*s", view_stored_name(path) ? "./" : "", (int)length, path);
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
    if (!cli_open_trace(library->call, operand, &trace, error))
        return false;
    rtr_trace_close(trace);
    if (!is_path)
        return rtr_words_add(&library->named, rtr_format(VIEW_STORE_PREFIX "%s", operand), error);
    return add_root(library, operand, error) &&
           rtr_words_add(&library->named, strdup(library->roots.items[library->roots.count - 1].path), error);
}

static bool add_operand(view_library *library, const char *operand, rtr_error *error)
{
    cli_call *call = library->call;
    if (holds(operand, "data.mdb")) {
        if (call->store || library->lists_store)
            return rtr_fail(error, RTR_ERROR_INVALID, "%s: only one store can be viewed at a time", operand);
        call->store_path = operand;
        library->lists_store = true;
        return cli_open_store(call, false, error);
    }
    if (rtr_file_is_folder(operand) && !holds(operand, RTR_PLAYTEST_RECORDING)) {
        library->has_folders = true;
        return add_root(library, operand, error);
    }
    if (view_names_set_file(operand))
        return rtr_words_add(&library->set_files, strdup(operand), error);
    return add_named(library, operand, error);
}

bool view_library_init(view_library *library, cli_call *call)
{
    library->call = call;
    pthread_mutex_init(&library->lock, NULL);
    for (int i = 0; i < call->operand_count; i++)
        if (!add_operand(library, call->operands[i], &call->error))
            return false;
    if (!library->has_folders && !library->named.count && !library->lists_store) {
        library->lists_store = library->has_folders = true;
        if (!add_root(library, ".", &call->error))
            return false;
    }
    return view_check_set_files(library, &call->error) && view_library_scan(library, &call->error);
}

bool view_library_contains(const view_library *library, const char *path)
{
    char *real = realpath(path, NULL);
    bool inside = false;
    for (size_t i = 0; real && !inside && i < library->roots.count; i++) {
        const char *root = library->roots.items[i].real;
        size_t length = strlen(root);
        inside = strncmp(real, root, length) == 0 && (!real[length] || real[length] == '/' || length == 1);
    }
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
    DIR *listing = depth < DEEPEST_FOLDER ? opendir(folder) : NULL;
    bool ok = true;
    for (const struct dirent *item; ok && listing && (item = readdir(listing));) {
        bool is_trace = rtr_path_has_extension(item->d_name, "rtr");
        if (is_passed_over(item->d_name) || (item->d_type == DT_REG && !is_trace))
            continue;
        bool is_bare = strcmp(folder, ".") == 0 && !view_stored_name(item->d_name);
        char *path = is_bare ? strdup(item->d_name) : rtr_format("%s/%s", folder, item->d_name);
        struct stat status;
        if (!path)
            ok = rtr_fail_memory(error);
        else if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            ok = walk(library, path, depth + 1, found, error);
        else if (is_trace && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                 view_library_contains(library, path))
            ok = rtr_words_add(found, strdup(path), error);
        free(path);
    }
    if (listing)
        closedir(listing);
    return ok;
}

static bool list_store(const view_library *library, rtr_words *found, rtr_error *error)
{
    cli_call *call = library->call;
    if (!holds(call->store_path, "data.mdb") ||
        !(library->lists_store || view_library_contains(library, call->store_path)))
        return true;
    rtr_store_listing listing = {0};
    bool ok = cli_open_store(call, false, error) && rtr_store_list(call->store, &listing, error);
    for (size_t i = 0; ok && i < listing.entries.count; i++)
        ok = rtr_words_add(found, rtr_format(VIEW_STORE_PREFIX "%s", listing.entries.items[i].name), error);
    free(listing.entries.items);
    return ok;
}

/* A page can only ask for names that are UTF-8, so an entry goes by its name as JSON has it. */
view_entry *view_library_find(const view_library *library, const char *name)
{
    for (size_t i = 0; i < library->entries.count; i++)
        if (strcmp(json_string_value(library->entries.items[i]->label), name) == 0)
            return library->entries.items[i];
    return NULL;
}

static bool list_entry(view_library *library, const char *name, rtr_error *error)
{
    json_t *label = cli_json_string(name);
    view_entry *entry = label ? view_library_find(library, json_string_value(label)) : NULL;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers */
    if (label && !entry && RTR_ARRAY_RESERVE(library->entries, library->entries.count + 1) &&
        (entry = calloc(1, sizeof *entry + strlen(name) + 1))) {
        entry->label = json_incref(label);
        memcpy(entry->name, name, strlen(name) + 1);
        library->entries.items[library->entries.count++] = entry;
    }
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
    pthread_mutex_lock(&library->lock);
    for (size_t i = 0; ok && i < library->entries.count; i++)
        library->entries.items[i]->listed = false;
    for (size_t i = 0; ok && i < library->named.count; i++)
        ok = list_entry(library, library->named.items[i], error);
    for (size_t i = 0; ok && i < found.count; i++)
        ok = list_entry(library, found.items[i], error);
    pthread_mutex_unlock(&library->lock);
    rtr_words_free(&found);
    return ok;
}
