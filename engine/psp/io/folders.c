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

/* Defines a call whose first parameter, `name`, is a path. The work is an expression in the resolved `path`. */
#define PATH_CALL(function, parameters, work) \
    static uint32_t function(psp_machine *psp, PSP_WORDS parameters) \
    { \
        psp_path path; \
        uint32_t refusal = psp_path_resolve(psp, psp_text(psp, name), &path); \
        if (!refusal) \
            refusal = psp_device_check(psp, path.device); \
        return refusal ? refusal : psp_device_finish(psp, path.device, work); \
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

static uint32_t check_kind(psp_machine *psp, const psp_path *path, bool is_folder)
{
    psp_file_info info;
    uint32_t result = psp_file_stat(psp, path, &info);
    if (result || info.is_folder == is_folder)
        return result;
    return is_folder ? PSP_ERROR_NOT_FOLDER : PSP_ERROR_IS_FOLDER;
}

static uint32_t remove_entry(psp_machine *psp, const psp_path *path, bool is_folder)
{
    uint32_t result = check_kind(psp, path, is_folder);
    return result ? result : psp_file_remove(psp, path);
}

static uint32_t open_folder(psp_machine *psp, const psp_path *path)
{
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
static uint32_t rename_entry(psp_machine *psp, const psp_path *path, uint32_t new_name)
{
    psp_path named;
    psp_path renamed;
    uint32_t result = psp_path_resolve(psp, psp_text(psp, new_name), &named);
    if (result)
        return result;
    const char *name = strrchr(named.text, '/');
    if (!name || psp_path_join(path, "..", &renamed) || psp_path_join(&renamed, name, &renamed))
        return PSP_ERROR_INVALID_ARGUMENT;
    return psp_file_rename(psp, path, &renamed);
}

PATH_CALL(stat_call, (name, address), write_stat(psp, &path, address))
PATH_CALL(make_folder_call, (name), psp_file_make_folder(psp, &path))
PATH_CALL(remove_file_call, (name), remove_entry(psp, &path, false))
PATH_CALL(remove_folder_call, (name), remove_entry(psp, &path, true))
PATH_CALL(open_folder_call, (name), open_folder(psp, &path))
PATH_CALL(rename_on_device, (name, new_name), rename_entry(psp, &path, new_name))

static uint32_t rename_call(psp_machine *psp, uint32_t old_name, uint32_t new_name)
{
    psp_path from;
    psp_path to;
    const char *new_path = psp_text(psp, new_name);
    if (!psp_path_resolve(psp, psp_text(psp, old_name), &from) && !psp_path_resolve(psp, new_path, &to) &&
        strchr(new_path, ':') && from.device != to.device)
        return PSP_ERROR_CROSS_DEVICE;
    return rename_on_device(psp, old_name, new_name);
}

/* The listing is taken at the first read, not at the open: every program opens its own folder as it starts, and must
 * not depend on what else is there. */
static uint32_t read_folder(psp_machine *psp, uint32_t number, uint32_t address)
{
    static const char dots[] = ".\0..";
    psp_path path;
    psp_descriptor *folder = psp_descriptor_find(psp, number, &path);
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
        if (psp_path_join(&path, name, &entry) || write_stat(psp, &entry, address))
            continue;
        psp_write(psp, address + ENTRY_NAME_OFFSET, name, (uint32_t)strlen(name) + 1);
        return psp_device_finish(psp, path.device, 1);
    }
    return psp_device_finish(psp, path.device, 0);
}

static uint32_t close_folder(psp_machine *psp, uint32_t number)
{
    psp_descriptor *folder = psp_descriptor_find(psp, number, &(psp_path){0});
    if (!folder || !folder->is_folder)
        return PSP_ERROR_BAD_FILE;
    psp_object_destroy(psp, &psp_descriptor_object, folder);
    return 0;
}

PSP_ANSWER_TO(change_folder, (name), psp_change_folder(psp, psp_text(psp, name)))

/* Writes reach the overlay at once, so there is nothing to wait for. */
static uint32_t synchronise(psp_machine *psp, uint32_t device_name)
{
    return psp_path_resolve(psp, psp_text(psp, device_name), &(psp_path){0});
}

static uint32_t control_device(psp_machine *psp, uint32_t device_name, uint32_t command, uint32_t input,
                               uint32_t input_size, uint32_t output, uint32_t output_size)
{
    psp_path path;
    psp_control control = {command, input, input_size, output, output_size};
    uint32_t refusal = psp_path_resolve(psp, psp_text(psp, device_name), &path);
    if (refusal)
        return refusal;
    if (!path.device->devctl)
        return psp_unimplemented(psp, "devctl %08x on %s:", control.command, path.device->name);
    return path.device->devctl(psp, &control);
}

static const psp_function functions[] = {
    {"sceIoGetstat", PSP_RUN(stat_call), 2, PSP_IN_THREAD, 0},
    {"sceIoMkdir", PSP_RUN(make_folder_call), 2, PSP_IN_THREAD, 0},
    {"sceIoRemove", PSP_RUN(remove_file_call), 1, PSP_IN_THREAD, 0},
    {"sceIoRmdir", PSP_RUN(remove_folder_call), 1, PSP_IN_THREAD, 0},
    {"sceIoRename", PSP_RUN(rename_call), 2, PSP_IN_THREAD, 0},
    {"sceIoDopen", PSP_RUN(open_folder_call), 1, PSP_IN_THREAD, 0},
    {"sceIoDread", PSP_RUN(read_folder), 2, PSP_IN_THREAD, 0},
    {"sceIoDclose", PSP_RUN(close_folder), 1, PSP_IN_THREAD, 0},
    {"sceIoChdir", PSP_RUN(change_folder), 1, PSP_IN_THREAD, 0},
    {"sceIoSync", PSP_RUN(synchronise), 2, PSP_IN_THREAD, 0},
    {"sceIoDevctl", PSP_RUN(control_device), 6, 0, 0},
    {0},
};

const psp_library psp_folders_library = {.name = "folders", .functions = functions};
