#include "trace/store/part.h"

#include "trace/base/file.h"
#include "trace/file/rtr_file.h"
#include "trace/store/entry.h"

#include <stdlib.h>
#include <string.h>

#define TOKEN_KEY "placeholder"

static char *part_of(const char *path)
{
    return rtr_format("%s" RTR_PART_SUFFIX, path);
}

bool rtr_names_part(const char *path)
{
    size_t length = rtr_path_trimmed_length(path);
    size_t suffix = strlen(RTR_PART_SUFFIX);
    return length > suffix && memcmp(path + length - suffix, RTR_PART_SUFFIX, suffix) == 0 && rtr_file_is_folder(path);
}

bool rtr_part_is_named_for(const rtr_store *part, const char *path)
{
    size_t length = strlen(path);
    return strncmp(part->path, path, length) == 0 && strcmp(part->path + length, RTR_PART_SUFFIX) == 0;
}

static bool get_token(rtr_transaction *transaction, void *token, rtr_error *error)
{
    (void)error;
    *(uint64_t *)token = rtr_table_get_number(transaction, RTR_TABLE_META, rtr_text_key(TOKEN_KEY));
    return true;
}

static bool put_token(rtr_transaction *transaction, void *token, rtr_error *error)
{
    (void)error;
    rtr_table_put_number(transaction, RTR_TABLE_META, rtr_text_key(TOKEN_KEY), *(uint64_t *)token);
    return true;
}

static bool open_if_holds(const char *folder, uint64_t token, rtr_store **part, rtr_error *error)
{
    rtr_store *store = NULL;
    uint64_t found = 0;
    bool ok = rtr_store_open(folder, false, &store, error) && rtr_store_read(store, get_token, &found, error);
    if (ok && found != token)
        ok = rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: it holds another recording", folder);
    if (ok)
        *part = store;
    else
        rtr_store_close(store);
    return ok;
}

/* Those of the file that a link leads to. A folder that cannot be listed has none. */
static rtr_words list_neighbours(const char *path, const char *pattern)
{
    rtr_words paths = {0};
    char *real = rtr_path_real(path);
    char *folder = rtr_path_folder(real ? real : path);
    if (folder)
        rtr_folder_list(folder, pattern, &paths, &(rtr_error){0});
    free(folder);
    free(real);
    return paths;
}

bool rtr_part_find(const char *path, uint64_t token, rtr_store **part, rtr_error *error)
{
    if (rtr_names_part(path))
        return rtr_store_open(path, false, part, error);
    char *folder = part_of(path);
    bool found = folder ? open_if_holds(folder, token, part, error) : rtr_fail_memory(error);
    free(folder);
    /* The first release wrote no token, which reads as 0 and could be any recording's. */
    rtr_words others = found || !token ? (rtr_words){0} : list_neighbours(path, "*" RTR_PART_SUFFIX);
    for (size_t i = 0; !found && i < others.count; i++)
        found = !rtr_file_is_link(others.items[i]) && open_if_holds(others.items[i], token, part, &(rtr_error){0});
    rtr_words_free(&others);
    if (found)
        return true;
    if (error->code == RTR_ERROR_NOT_FOUND)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND,
                        "%s: the recording was not finished, and its frames are not in %s" RTR_PART_SUFFIX
                        "; if it was moved or renamed, do the same with that folder",
                        path, path);
    return rtr_fail_in(error, "%s: the recording was not finished, and its frames cannot be read", path);
}

bool rtr_part_open_trace(const char *path, uint64_t token, rtr_trace **trace, rtr_error *error)
{
    rtr_store *part = NULL;
    bool ok =
        rtr_part_find(path, token, &part, error) && rtr_entry_open_trace(part, RTR_PART_ENTRY, path, trace, error);
    rtr_store_close(part);
    return ok;
}

static bool fail_in_use(const char *path, rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_INVALID, "%s: it is being recorded", path);
}

bool rtr_part_check_idle(const char *path, rtr_error *error)
{
    uint64_t token;
    rtr_store *part = NULL;
    if (rtr_file_is_placeholder(path, &token))
        rtr_part_find(path, token, &part, error);
    char *folder = part_of(path);
    bool claimed = (part && rtr_entry_is_claimed(part->path, 0)) || (folder && rtr_entry_is_claimed(folder, 0));
    free(folder);
    rtr_store_close(part);
    return !claimed || fail_in_use(path, error);
}

static void remove_from(const char *folder, const char *name)
{
    char *path = rtr_format("%s/%s", folder, name);
    if (path)
        rtr_file_remove(path);
    free(path);
}

static void remove_folder(const char *folder)
{
    remove_from(folder, RTR_DATA_FILE);
    remove_from(folder, RTR_LMDB_LOCK_FILE);
    remove_from(folder, RTR_RECORDERS_FILE);
    rtr_file_remove(folder);
}

void rtr_part_remove(const rtr_store *part)
{
    remove_folder(part->path);
}

static bool check_no_frames(const char *folder, rtr_error *error)
{
    rtr_store *part = NULL;
    rtr_store_listing *listing = NULL;
    bool listed = rtr_store_open(folder, false, &part, error) && rtr_store_list(part, &listing, error);
    bool is_empty = listed ? !rtr_store_listing_at(listing, 0) : error->code == RTR_ERROR_NOT_FOUND;
    rtr_store_listing_free(listing);
    rtr_store_close(part);
    return is_empty || rtr_fail(error, RTR_ERROR_EXISTS, "%s: it holds the frames of an interrupted recording", folder);
}

bool rtr_part_check_free(const char *path, bool replace, rtr_error *error)
{
    char *folder = part_of(path);
    if (!folder)
        return rtr_fail_memory(error);
    bool ok = rtr_part_check_idle(path, error) && (replace || check_no_frames(folder, error));
    free(folder);
    return ok;
}

/* Leave to replace a file is no leave to lose another's frames, so a part goes after its renamed placeholder. */
static bool hand_over(const char *folder, const char *path, rtr_error *error)
{
    rtr_store *part = NULL;
    uint64_t token = 0;
    if (rtr_store_open(folder, false, &part, error))
        rtr_store_read(part, get_token, &token, error);
    rtr_store_close(part);
    rtr_words others = token ? list_neighbours(path, "*") : (rtr_words){0};
    const char *owner = NULL;
    for (size_t i = 0; !owner && i < others.count; i++) {
        uint64_t found;
        if (strcmp(rtr_path_name(others.items[i]), rtr_path_name(path)) != 0 &&
            rtr_file_is_placeholder(others.items[i], &found) && found == token)
            owner = others.items[i];
    }
    char *moved = owner ? part_of(owner) : NULL;
    bool ok =
        !owner || (moved && rtr_file_rename(folder, moved)) || rtr_fail_errno(error, "%s: cannot move it", folder);
    free(moved);
    rtr_words_free(&others);
    return ok;
}

static bool claim_folder(const char *folder, const char *path, bool replace, rtr_shared_file **claim, rtr_error *error)
{
    if (!rtr_folder_make(folder, error))
        return false;
    if (!rtr_entry_claim(folder, 0, claim, error)) {
        if (error->code == RTR_ERROR_EXISTS)
            return fail_in_use(path, error);
        rtr_file_remove(folder);
        return false;
    }
    /* Another recording may have begun and ended since the caller looked. */
    return rtr_output_check(path, replace, error) && (replace || check_no_frames(folder, error));
}

static bool start_store(const char *folder, uint64_t token, rtr_store **part, rtr_error *error)
{
    remove_from(folder, RTR_DATA_FILE);
    rtr_store *store = NULL;
    if (rtr_store_open(folder, true, &store, error) && rtr_store_write(store, put_token, &token, error)) {
        *part = store;
        return true;
    }
    rtr_store_close(store);
    remove_folder(folder);
    return false;
}

bool rtr_part_create(const char *path, bool replace, uint64_t token, rtr_store **part, rtr_shared_file **claim,
                     rtr_error *error)
{
    char *folder = part_of(path);
    if (!folder)
        return rtr_fail_memory(error);
    bool ok = rtr_part_check_free(path, replace, error) && hand_over(folder, path, error) &&
              claim_folder(folder, path, replace, claim, error) && start_store(folder, token, part, error);
    free(folder);
    return ok;
}
