#include "replay/archives/unpack.h"

#include "engine/cores.h"
#include "engine/tracks.h"
#include "replay/archives/members.h"
#include "trace/base/os/temporary.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_GIB = 8 };

bool rtr_is_archive(const char *path)
{
    return rtr_path_has_extension(path, "zip") || rtr_path_has_extension(path, "7z");
}

/* A # may as well be part of a file's own name. */
char *rtr_content_file(const char *content)
{
    const char *mark = rtr_file_exists(content) ? NULL : strchr(content, '#');
    for (; mark; mark = strchr(mark + 1, '#')) {
        char *file = strndup(content, (size_t)(mark - content));
        if (!file || (rtr_is_archive(file) && rtr_file_exists(file)))
            return file;
        free(file);
    }
    return strdup(content);
}

static bool write_under(rtr_packed *packed, const rtr_packed_file *file, const char *folder, rtr_error *error)
{
    char *path = rtr_format("%s/%s", folder, file->name);
    char *parent = path ? rtr_path_folder(path) : NULL;
    bool ok = parent ? rtr_folder_make(parent, error) : rtr_fail_memory(error);
    if (ok && rtr_file_exists(path))
        ok = rtr_fail(error, RTR_ERROR_INVALID, "it holds '%s' twice", file->name);
    ok = ok && rtr_member_write(packed, file, path, error);
    free(parent);
    free(path);
    return ok;
}

/* Only what is in the list, which has been checked, is written: the archive may have changed since. */
static bool write_members(const rtr_unpacked *unpacked, const rtr_member *next, const rtr_member *end, rtr_error *error)
{
    rtr_packed *packed;
    bool ok = rtr_packed_open(unpacked->archive, &packed, error);
    while (ok && next < end) {
        rtr_packed_file file;
        rtr_step step = rtr_packed_next(packed, &file, error);
        if (step == RTR_STEP_END)
            rtr_fail(error, RTR_ERROR_DAMAGED, "it changed while it was read");
        ok = step == RTR_STEP_MOVED;
        if (ok && file.size == next->size && strcmp(file.name, next->name) == 0) {
            ok = write_under(packed, &file, unpacked->folder, error);
            next++;
        }
    }
    rtr_packed_close(packed);
    return ok;
}

/* A stranger's cue sheet must not bring the user's own files into a trace. */
static bool check_tracks(const rtr_unpacked *unpacked, rtr_error *error)
{
    rtr_words tracks = {0};
    bool ok = rtr_tracks_list(unpacked->path, (rtr_warnings){0}, &tracks, error);
    for (size_t i = 0; ok && i < tracks.count; i++) {
        char *real = rtr_path_real(tracks.items[i]);
        if (real && !rtr_path_is_within(real, unpacked->folder))
            ok = rtr_fail(error, RTR_ERROR_INVALID, "%s names %s, which is outside the archive",
                          rtr_path_name(unpacked->path), real);
        free(real);
    }
    rtr_words_free(&tracks);
    return ok;
}

static bool unpack_chosen(rtr_unpacked *unpacked, const rtr_members *members, const rtr_member *chosen,
                          rtr_error *error)
{
    bool needs_all = rtr_member_needs_others(chosen);
    const rtr_member *first = needs_all ? members->items : chosen;
    const rtr_member *end = needs_all ? RTR_ARRAY_END(*members) : chosen + 1;
    uint64_t total = 0;
    for (const rtr_member *member = first; member < end; member++)
        total += member->size;
    if (total > (uint64_t)MOST_GIB << 30)
        return rtr_fail(error, RTR_ERROR_LIMIT, "it would unpack to more than %d GiB; unpack it yourself", MOST_GIB);
    unpacked->folder = rtr_temporary_folder("content", error);
    if (!unpacked->folder)
        return false;
    unpacked->path = rtr_format("%s/%s", unpacked->folder, chosen->name);
    if (!unpacked->path)
        return rtr_fail_memory(error);
    return write_members(unpacked, first, end, error) && check_tracks(unpacked, error);
}

static bool unpack_member(rtr_unpacked *unpacked, const char *name, rtr_error *error)
{
    rtr_input_note(unpacked->archive, NULL);
    if (!rtr_file_may_read(unpacked->archive))
        return rtr_fail_errno(error, "%s", unpacked->archive);
    rtr_members members = {0};
    const rtr_member *chosen = NULL;
    if (rtr_members_list(unpacked->archive, &members, error))
        chosen = rtr_members_choose(&members, name, error);
    bool ok = chosen && unpack_chosen(unpacked, &members, chosen, error);
    rtr_members_free(&members);
    return ok || rtr_fail_in(error, "%s", unpacked->archive);
}

bool rtr_content_unpack(const char *content, const char *core, rtr_unpacked *unpacked, rtr_error *error)
{
    *unpacked = (rtr_unpacked){0};
    char *file = rtr_content_file(content);
    if (!file)
        return rtr_fail_memory(error);
    const char *name = content[strlen(file)] ? content + strlen(file) + 1 : NULL;
    bool is_packed = rtr_is_archive(file) && rtr_file_status_of(file).kind == RTR_FILE_REGULAR;
    if (!is_packed || (!name && core && rtr_core_reads(core, file))) {
        unpacked->path = file;
        return true;
    }
    unpacked->archive = file;
    return unpack_member(unpacked, name, error);
}

void rtr_unpacked_free(rtr_unpacked *unpacked)
{
    rtr_temporary_remove(unpacked->folder);
    free(unpacked->archive);
    free(unpacked->path);
    *unpacked = (rtr_unpacked){0};
}

static void put_explained(const rtr_unpacked *unpacked, const char *rest, rtr_buffer *text)
{
    for (const char *found; (found = strstr(rest, unpacked->folder));) {
        rtr_buffer_printf(text, "%.*s%s#", (int)(found - rest), rest, unpacked->archive);
        rest = found + strlen(unpacked->folder);
        rest += *rest == '/';
    }
    rtr_buffer_printf(text, "%s", rest);
}

bool rtr_unpacked_explain(const rtr_unpacked *unpacked, rtr_error *error)
{
    if (!unpacked->folder)
        return false;
    rtr_buffer text = {0};
    put_explained(unpacked, error->message, &text);
    if (!text.failed)
        rtr_fail(error, error->code, "%s", (const char *)text.data);
    rtr_buffer_free(&text);
    return false;
}

static void explain_warning(void *user, const char *message)
{
    const rtr_unpacked *unpacked = user;
    rtr_buffer text = {0};
    put_explained(unpacked, message, &text);
    rtr_warn(unpacked->warnings, "%s", text.failed ? message : (const char *)text.data);
    rtr_buffer_free(&text);
}

rtr_warnings rtr_unpacked_explain_warnings(rtr_unpacked *unpacked, rtr_warnings warnings)
{
    unpacked->warnings = warnings;
    return unpacked->folder ? (rtr_warnings){explain_warning, unpacked} : warnings;
}

bool rtr_content_build_hash(const char *content, const char *core, char hash[RTR_SHA256_TEXT], rtr_error *error)
{
    rtr_unpacked unpacked;
    bool ok = rtr_content_unpack(content, core, &unpacked, error) &&
              rtr_file_sha256(unpacked.path, hash, &(uint64_t){0}, error);
    if (ok)
        rtr_tracks_identify_build(rtr_tracks_hash(unpacked.path, (rtr_warnings){0}), hash);
    rtr_unpacked_free(&unpacked);
    return ok;
}

static bool has_hash(rtr_packed *packed, const rtr_packed_file *file, const char *hash)
{
    rtr_error error;
    char found[RTR_SHA256_TEXT];
    char *folder = rtr_temporary_folder("content", &error);
    char *path = folder ? rtr_format("%s/candidate", folder) : NULL;
    bool ok =
        path && rtr_member_write(packed, file, path, &error) && rtr_file_sha256(path, found, &(uint64_t){0}, &error);
    free(path);
    rtr_temporary_remove(folder);
    return ok && strcmp(found, hash) == 0;
}

char *rtr_content_member(const char *archive, uint64_t size, const char *hash)
{
    rtr_file_status status = rtr_file_status_of(archive);
    if (!rtr_is_archive(archive) || status.kind != RTR_FILE_REGULAR)
        return NULL;
    rtr_error error;
    rtr_packed *packed;
    rtr_packed_file file;
    char *found = NULL;
    uint64_t total = 0;
    bool ok = rtr_packed_open(archive, &packed, &error);
    while (ok && !found && rtr_packed_next(packed, &file, &error) == RTR_STEP_MOVED) {
        ok = rtr_members_count_size(&total, file.size, status.size, &error);
        if (ok && file.size == size && has_hash(packed, &file, hash))
            found = rtr_format("%s#%s", archive, file.name);
    }
    rtr_packed_close(packed);
    return found;
}
