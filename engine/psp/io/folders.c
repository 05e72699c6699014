/* The file manager's calls on paths, folders and whole devices. */
#include "engine/psp/io/descriptors.h"
#include "engine/psp/kernel/clock.h"

enum {
    MODE_FOLDER = 0x1000,
    MODE_FILE = 0x2000,
    ATTRIBUTE_FOLDER = 0x10,
    ATTRIBUTE_FILE = 0x20,
    ENTRY_NAME_SIZE = 256
};

/* SceIoStat. */
typedef struct guest_stat {
    uint32_t mode;
    uint32_t attributes;
    uint64_t size;
    psp_date times[3];
    uint32_t sector;
} guest_stat;

/* In a SceIoDirent the name follows a SceIoStat, whose last five words are left as they are. */
enum { STAT_WRITTEN = offsetof(guest_stat, sector) + 4, ENTRY_NAME_OFFSET = STAT_WRITTEN + 5 * 4 };

typedef uint32_t path_operation(psp_machine *psp, const psp_path *path, const uint32_t *arguments);

static uint32_t on_path(psp_machine *psp, const uint32_t *arguments, path_operation *run)
{
    psp_path path;
    uint32_t refusal = psp_path_resolve(psp, psp_text(psp, arguments[0]), &path);
    if (refusal || (refusal = psp_device_check(psp, path.device)))
        return refusal;
    return psp_device_finish(psp, path.device, run(psp, &path, arguments));
}

static uint32_t write_stat(psp_machine *psp, const psp_path *path, uint32_t address)
{
    psp_file_info info;
    uint32_t result = psp_file_stat(psp, path, &info);
    if (result)
        return result;
    psp_date date = psp_date_of(info.modified ? info.modified : psp_start_tick(psp));
    guest_stat stat = {
        .mode = (info.is_folder ? MODE_FOLDER : MODE_FILE) | (path->device->writable ? 0777 : 0555),
        .attributes = info.is_folder ? ATTRIBUTE_FOLDER : ATTRIBUTE_FILE,
        .size = info.size,
        .times = {date, date, date},
        .sector = info.sector,
    };
    psp_write(psp, address, &stat, STAT_WRITTEN);
    return 0;
}

static uint32_t do_stat(psp_machine *psp, const psp_path *path, const uint32_t *arguments)
{
    return write_stat(psp, path, arguments[1]);
}

static uint32_t do_make_folder(psp_machine *psp, const psp_path *path, const uint32_t *arguments)
{
    (void)arguments;
    return psp_file_make_folder(psp, path);
}

static uint32_t check_kind(psp_machine *psp, const psp_path *path, bool is_folder)
{
    psp_file_info info;
    uint32_t result = psp_file_stat(psp, path, &info);
    if (result || info.is_folder == is_folder)
        return result;
    return is_folder ? PSP_ERROR_NOT_FOLDER : PSP_ERROR_IS_FOLDER;
}

static uint32_t do_remove_file(psp_machine *psp, const psp_path *path, const uint32_t *arguments)
{
    (void)arguments;
    uint32_t result = check_kind(psp, path, false);
    return result ? result : psp_file_remove(psp, path);
}

static uint32_t do_remove_folder(psp_machine *psp, const psp_path *path, const uint32_t *arguments)
{
    (void)arguments;
    uint32_t result = check_kind(psp, path, true);
    return result ? result : psp_file_remove(psp, path);
}

static uint32_t do_open_folder(psp_machine *psp, const psp_path *path, const uint32_t *arguments)
{
    (void)arguments;
    uint32_t result = check_kind(psp, path, true);
    if (result)
        return result;
    psp_descriptor *folder = psp_descriptor_create(psp, path);
    if (!folder)
        return PSP_ERROR_TOO_MANY_FILES;
    folder->is_folder = true;
    return folder->number;
}

/* A file keeps its folder: only the last part of the new path counts. */
static uint32_t do_rename(psp_machine *psp, const psp_path *path, const uint32_t *arguments)
{
    psp_path named;
    psp_path renamed;
    uint32_t result = psp_path_resolve(psp, psp_text(psp, arguments[1]), &named);
    if (result)
        return result;
    const char *name = strrchr(named.text, '/');
    if (!name || psp_path_join(path, "..", &renamed) || psp_path_join(&renamed, name, &renamed))
        return PSP_ERROR_INVALID_ARGUMENT;
    return psp_file_rename(psp, path, &renamed);
}

#define ON_PATH(name) \
    static uint32_t name##_call(psp_machine *psp, const uint32_t *arguments) \
    { \
        return on_path(psp, arguments, do_##name); \
    }

ON_PATH(stat)
ON_PATH(make_folder)
ON_PATH(remove_file)
ON_PATH(remove_folder)
ON_PATH(open_folder)

static uint32_t rename_call(psp_machine *psp, const uint32_t *arguments)
{
    psp_path from;
    psp_path to;
    const char *new_path = psp_text(psp, arguments[1]);
    if (!psp_path_resolve(psp, psp_text(psp, arguments[0]), &from) && !psp_path_resolve(psp, new_path, &to) &&
        strchr(new_path, ':') && from.device != to.device)
        return PSP_ERROR_CROSS_DEVICE;
    return on_path(psp, arguments, do_rename);
}

/* The listing is taken at the first read, not at the open: every program opens its own folder as it starts, and must
 * not depend on what else is there. */
static uint32_t read_folder(psp_machine *psp, const uint32_t *arguments)
{
    static const char dots[] = ".\0..";
    psp_path path;
    psp_descriptor *folder = psp_descriptor_find(psp, arguments[0], &path);
    if (!folder || !folder->is_folder)
        return PSP_ERROR_BAD_FILE;
    rtr_buffer *names = &folder->names;
    if (!folder->position) {
        names->size = 0;
        if (path.text[0] || path.device->writable)
            rtr_buffer_put(names, dots, sizeof dots);
        uint32_t result = psp_file_list(psp, &path, names);
        if (result)
            return result;
    }
    while (folder->position < names->size) {
        const char *next = (char *)names->data + folder->position;
        size_t length = strnlen(next, names->size - folder->position);
        char name[ENTRY_NAME_SIZE] = "";
        psp_path entry;
        memcpy(name, next, RTR_MIN(length, sizeof name - 1));
        folder->position += length + 1;
        if (psp_path_join(&path, name, &entry) || write_stat(psp, &entry, arguments[1]))
            continue;
        psp_write(psp, arguments[1] + ENTRY_NAME_OFFSET, name, (uint32_t)strlen(name) + 1);
        return psp_device_finish(psp, path.device, 1);
    }
    return psp_device_finish(psp, path.device, 0);
}

static uint32_t close_folder(psp_machine *psp, const uint32_t *arguments)
{
    psp_descriptor *folder = psp_descriptor_find(psp, arguments[0], &(psp_path){0});
    if (!folder || !folder->is_folder)
        return PSP_ERROR_BAD_FILE;
    psp_object_destroy(psp, &psp_descriptor_object, folder);
    return 0;
}

static uint32_t change_folder(psp_machine *psp, const uint32_t *arguments)
{
    return psp_change_folder(psp, psp_text(psp, arguments[0]));
}

/* Writes reach the overlay at once, so there is nothing to wait for. */
static uint32_t synchronise(psp_machine *psp, const uint32_t *arguments)
{
    return psp_path_resolve(psp, psp_text(psp, arguments[0]), &(psp_path){0});
}

static uint32_t control_device(psp_machine *psp, const uint32_t *arguments)
{
    psp_path path;
    psp_control control = {arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]};
    uint32_t refusal = psp_path_resolve(psp, psp_text(psp, arguments[0]), &path);
    if (refusal)
        return refusal;
    if (!path.device->devctl)
        return psp_unimplemented(psp, "devctl %08x on %s:", control.command, path.device->name);
    return path.device->devctl(psp, &control);
}

static const psp_function functions[] = {
    {"sceIoGetstat", stat_call, 2, PSP_IN_THREAD, 0},
    {"sceIoMkdir", make_folder_call, 2, PSP_IN_THREAD, 0},
    {"sceIoRemove", remove_file_call, 1, PSP_IN_THREAD, 0},
    {"sceIoRmdir", remove_folder_call, 1, PSP_IN_THREAD, 0},
    {"sceIoRename", rename_call, 2, PSP_IN_THREAD, 0},
    {"sceIoDopen", open_folder_call, 1, PSP_IN_THREAD, 0},
    {"sceIoDread", read_folder, 2, PSP_IN_THREAD, 0},
    {"sceIoDclose", close_folder, 1, PSP_IN_THREAD, 0},
    {"sceIoChdir", change_folder, 1, PSP_IN_THREAD, 0},
    {"sceIoSync", synchronise, 2, PSP_IN_THREAD, 0},
    {"sceIoDevctl", control_device, 6, 0, 0},
    {0},
};

const psp_library psp_folders_library = {.name = "folders", .functions = functions};
