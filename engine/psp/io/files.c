/* Files as the guest sees them: the overlay first, and then the device. */
#include "engine/psp/io/files.h"

#include "engine/psp/kernel/clock.h"
#include "engine/psp/kernel/objects.h"

/* Its object's name is that of its device. */
typedef struct overlay_entry {
    psp_object object;
    char path[PSP_PATH_SIZE];
    bool is_folder;
    bool removed;
    uint64_t modified;
    rtr_buffer contents;
} overlay_entry;

static const psp_field entry_fields[] = {
    PSP_TEXT(overlay_entry, path),       PSP_BOOL(overlay_entry, is_folder),  PSP_BOOL(overlay_entry, removed),
    PSP_NUMBER(overlay_entry, modified), PSP_BUFFER(overlay_entry, contents), {0},
};

static const psp_object_type entry_object = {"overlay entry", sizeof(overlay_entry), entry_fields, 0};

static overlay_entry *find_entry(psp_machine *psp, const psp_path *path)
{
    overlay_entry *entry;
    for (size_t i = 0; (entry = psp_object_at(psp, &entry_object, i)); i++)
        if (strcasecmp(entry->path, path->text) == 0 && strcmp(entry->object.name, path->device->name) == 0)
            break;
    return entry;
}

uint32_t psp_file_stat(psp_machine *psp, const psp_path *path, psp_file_info *info)
{
    const overlay_entry *entry = find_entry(psp, path);
    *info = (psp_file_info){.is_folder = !path->text[0]};
    if (entry) {
        *info = (psp_file_info){entry->is_folder, entry->contents.size, entry->modified, 0};
        return entry->removed ? PSP_ERROR_NO_FILE : 0;
    }
    if (path->device->stat)
        return path->device->stat(psp, path->text, info);
    return info->is_folder ? 0 : PSP_ERROR_NO_FILE;
}

uint32_t psp_file_list(psp_machine *psp, const psp_path *path, rtr_buffer *names)
{
    psp_file_info info;
    uint32_t result = psp_file_stat(psp, path, &info);
    if (result || !info.is_folder)
        return result ? result : PSP_ERROR_NOT_FOLDER;
    rtr_buffer below = {0};
    if (path->device->list)
        result = path->device->list(psp, path->text, &below);
    for (const char *name = NULL; (name = psp_next_name(&below, name));) {
        psp_path child;
        if (!psp_path_join(path, name, &child) && !find_entry(psp, &child))
            rtr_buffer_put(names, name, strlen(name) + 1);
    }
    size_t length = strlen(path->text);
    const overlay_entry *entry;
    for (size_t i = 0; (entry = psp_object_at(psp, &entry_object, i)); i++)
        if (!entry->removed && strcmp(entry->object.name, path->device->name) == 0 &&
            strncasecmp(entry->path, path->text, length) == 0 && strrchr(entry->path, '/') == entry->path + length)
            rtr_buffer_put(names, entry->path + length + 1, strlen(entry->path + length));
    if (below.failed || names->failed) {
        psp_host_failure(psp, NULL);
        result = PSP_ERROR_NO_MEMORY;
    }
    rtr_buffer_free(&below);
    return result;
}

uint32_t psp_file_read(psp_machine *psp, const psp_path *path, uint64_t offset, void *bytes, uint32_t size)
{
    psp_file_info info;
    uint32_t result = psp_file_stat(psp, path, &info);
    if (result || offset >= info.size || !size)
        return result;
    size = (uint32_t)RTR_MIN(size, info.size - offset);
    const overlay_entry *entry = find_entry(psp, path);
    if (entry)
        memcpy(bytes, entry->contents.data + offset, size);
    else
        result = path->device->read ? path->device->read(psp, path->text, offset, bytes, size) : PSP_ERROR_UNSUPPORTED;
    return result ? result : size;
}

uint32_t psp_file_read_all(psp_machine *psp, const psp_path *path, rtr_buffer *contents)
{
    psp_file_info info;
    uint32_t result = psp_file_stat(psp, path, &info);
    if (result || info.is_folder)
        return result ? result : PSP_ERROR_IS_FOLDER;
    if (info.size > PSP_OVERLAY_LIMIT)
        return PSP_ERROR_NO_MEMORY;
    uint8_t *room = rtr_buffer_room(contents, info.size);
    if (!room) {
        psp_host_failure(psp, NULL);
        return PSP_ERROR_NO_MEMORY;
    }
    result = psp_file_read(psp, path, 0, room, (uint32_t)info.size);
    if (psp_failed(result))
        return result;
    contents->size += result;
    return 0;
}

static bool has_space(psp_machine *psp, uint64_t more)
{
    const overlay_entry *entry;
    for (size_t i = 0; (entry = psp_object_at(psp, &entry_object, i)); i++)
        more += entry->contents.size;
    return more <= PSP_OVERLAY_LIMIT;
}

/* Puts an empty file in the overlay, over whatever was there. */
static uint32_t replace_entry(psp_machine *psp, const psp_path *path, overlay_entry **entry)
{
    psp_path folder;
    psp_file_info info;
    if (!path->device->writable || !path->text[0])
        return PSP_ERROR_READ_ONLY;
    if (psp_path_join(path, "..", &folder) || psp_file_stat(psp, &folder, &info) || !info.is_folder)
        return PSP_ERROR_NO_FILE;
    if (strpbrk(path->text, "*?"))
        return PSP_ERROR_INVALID_ARGUMENT;
    *entry = find_entry(psp, path);
    if (!*entry && !(*entry = psp_object_create(psp, &entry_object, path->device->name)))
        return PSP_ERROR_NO_SPACE;
    rtr_buffer_free(&(*entry)->contents);
    **entry = (overlay_entry){.object = (*entry)->object, .modified = psp_current_tick(psp)};
    memcpy((*entry)->path, path->text, strlen(path->text));
    return 0;
}

uint32_t psp_file_create(psp_machine *psp, const psp_path *path)
{
    psp_file_info info;
    overlay_entry *entry;
    return !psp_file_stat(psp, path, &info) && info.is_folder ? PSP_ERROR_IS_FOLDER : replace_entry(psp, path, &entry);
}

static uint32_t copy_to_overlay(psp_machine *psp, const psp_path *from, const psp_path *to, overlay_entry **entry)
{
    rtr_buffer contents = {0};
    uint32_t result = psp_file_read_all(psp, from, &contents);
    /* One that is there already is being renamed, and is about to give its room back. */
    if (!result)
        result =
            find_entry(psp, from) || has_space(psp, contents.size) ? replace_entry(psp, to, entry) : PSP_ERROR_NO_SPACE;
    if (result)
        rtr_buffer_free(&contents);
    else
        (*entry)->contents = contents;
    return result;
}

uint32_t psp_file_write(psp_machine *psp, const psp_path *path, uint64_t offset, const void *bytes, uint32_t size)
{
    overlay_entry *entry = find_entry(psp, path);
    uint32_t result = entry && !entry->removed && !entry->is_folder ? 0 : copy_to_overlay(psp, path, path, &entry);
    if (result || !size)
        return result;
    rtr_buffer *contents = &entry->contents;
    if (offset > PSP_OVERLAY_LIMIT)
        return PSP_ERROR_NO_SPACE;
    size_t growth = offset + size > contents->size ? offset + size - contents->size : 0;
    if (!has_space(psp, growth))
        return PSP_ERROR_NO_SPACE;
    uint8_t *room = rtr_buffer_room(contents, growth);
    if (!room) {
        psp_host_failure(psp, NULL);
        return PSP_ERROR_NO_MEMORY;
    }
    memset(room, 0, growth);
    contents->size += growth;
    memcpy(contents->data + offset, bytes, size);
    entry->modified = psp_current_tick(psp);
    return size;
}

uint32_t psp_file_make_folder(psp_machine *psp, const psp_path *path)
{
    psp_file_info info;
    overlay_entry *entry = NULL;
    uint32_t result = psp_file_stat(psp, path, &info) ? replace_entry(psp, path, &entry) : PSP_ERROR_EXISTS;
    if (entry)
        entry->is_folder = true;
    return result;
}

uint32_t psp_file_remove(psp_machine *psp, const psp_path *path)
{
    psp_file_info info;
    rtr_buffer names = {0};
    overlay_entry *entry = NULL;
    uint32_t result = psp_file_stat(psp, path, &info);
    if (!result && info.is_folder)
        result = psp_file_list(psp, path, &names);
    if (!result)
        result = names.size ? PSP_ERROR_NOT_EMPTY : replace_entry(psp, path, &entry);
    rtr_buffer_free(&names);
    if (!entry)
        return result;
    if (path->device->stat && !path->device->stat(psp, path->text, &info))
        entry->removed = true;
    else
        psp_object_destroy(psp, &entry_object, entry);
    return 0;
}

static uint32_t move_folder(psp_machine *psp, const psp_path *from, const psp_path *to)
{
    size_t length = strlen(from->text);
    if (strncasecmp(from->text, to->text, length) == 0 && to->text[length] == '/')
        return PSP_ERROR_INVALID_ARGUMENT;
    rtr_buffer names = {0};
    uint32_t result = psp_file_list(psp, from, &names);
    if (!result)
        result = psp_file_make_folder(psp, to);
    for (const char *name = NULL; !result && (name = psp_next_name(&names, name));) {
        psp_path old;
        psp_path new;
        if (psp_path_join(from, name, &old) || psp_path_join(to, name, &new))
            result = PSP_ERROR_NAME_TOO_LONG;
        else
            result = strlen(old.text) > length ? psp_file_rename(psp, &old, &new) : PSP_ERROR_INVALID_ARGUMENT;
    }
    rtr_buffer_free(&names);
    return result;
}

uint32_t psp_file_rename(psp_machine *psp, const psp_path *from, const psp_path *to)
{
    psp_file_info info;
    overlay_entry *entry;
    if (strpbrk(from->text, "*?") || strpbrk(to->text, "*?"))
        return PSP_ERROR_INVALID_ARGUMENT;
    uint32_t result = psp_file_stat(psp, from, &info);
    if (result)
        return result;
    if (!psp_file_stat(psp, to, &(psp_file_info){0}))
        return PSP_ERROR_EXISTS;
    result = info.is_folder ? move_folder(psp, from, to) : copy_to_overlay(psp, from, to, &entry);
    return result ? result : psp_file_remove(psp, from);
}

void psp_visit_written_files(psp_machine *psp,
                             void (*visit)(void *user, const char *device, const char *path,
                                           const rtr_buffer *contents),
                             void *user)
{
    const overlay_entry *entry;
    for (size_t i = 0; (entry = psp_object_at(psp, &entry_object, i)); i++)
        if (!entry->removed && !entry->is_folder)
            visit(user, entry->object.name, entry->path, &entry->contents);
}

const psp_library psp_files_library = {
    .name = "files",
    .object_types = (const psp_object_type *const[]){&entry_object, NULL},
};
