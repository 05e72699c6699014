/* Reading, writing and deleting one save. */
#include "engine/psp/devices/dialogs/savedata.h"
#include "engine/psp/devices/sfo.h"

#include <stdio.h>

/* PARAM.SFO lists the files that a PSP would have encrypted. */
enum { SECURE_ENTRY_SIZE = 32, SECURE_NAME_SIZE = 13, SECURE_LIST_SIZE = 99 * SECURE_ENTRY_SIZE };
enum { GAME_NAME_LENGTH = 13, FOLDER_NAME_SIZE = 64 };

const char *const psp_save_assets[PSP_SAVE_ASSET_COUNT] = {"ICON0.PNG", "ICON1.PMF", "PIC1.PNG", "SND0.AT3"};

psp_save psp_save_open(psp_machine *psp, const char game[PSP_GAME_NAME_SIZE], const char name[PSP_SAVE_NAME_SIZE])
{
    char text[PSP_PATH_SIZE];
    bool unnamed = strncmp(name, "<>", PSP_SAVE_NAME_SIZE) == 0;
    int length = snprintf(text, sizeof text, PSP_SAVE_ROOT "/%.*s%.*s", GAME_NAME_LENGTH, game,
                          unnamed ? 0 : PSP_SAVE_NAME_SIZE, name);
    psp_save save = {0};
    psp_file_info info;
    psp_path description;
    if (length == sizeof PSP_SAVE_ROOT || strpbrk(text + sizeof PSP_SAVE_ROOT, "/\\") ||
        text[sizeof PSP_SAVE_ROOT] == '.' || psp_path_resolve(psp, text, &save.folder))
        return (psp_save){0};
    save.exists = !psp_file_stat(psp, &save.folder, &info) && info.is_folder;
    if (save.exists && !psp_path_join(&save.folder, PSP_SAVE_DESCRIPTION, &description))
        psp_file_read_all(psp, &description, &save.description);
    return save;
}

static void read_secure_list(const psp_save *save, char list[SECURE_LIST_SIZE])
{
    rtr_reader stored = psp_sfo_find(&save->description, "SAVEDATA_FILE_LIST");
    memset(list, 0, SECURE_LIST_SIZE);
    if (!stored.failed)
        memcpy(list, stored.next, RTR_MIN(stored.left, SECURE_LIST_SIZE));
}

static char *find_secure(char list[SECURE_LIST_SIZE], const char *file)
{
    for (char *entry = list; entry < list + SECURE_LIST_SIZE; entry += SECURE_ENTRY_SIZE)
        if (strncmp(entry, file, SECURE_NAME_SIZE) == 0)
            return entry;
    return NULL;
}

bool psp_save_is_secure(const psp_save *save, const char *file)
{
    char list[SECURE_LIST_SIZE];
    read_secure_list(save, list);
    return find_secure(list, file) != NULL;
}

static bool locate(const psp_save *save, const char *name, psp_path *path)
{
    char text[PSP_SAVE_FILE_NAME_SIZE];
    snprintf(text, sizeof text, "%.*s", SECURE_NAME_SIZE, name);
    return !strpbrk(text, "/\\") && text[0] != '.' && !psp_path_join(&save->folder, text, path);
}

static bool read_into(psp_machine *psp, const psp_save *save, const char *name, psp_save_data *data)
{
    psp_path path;
    psp_file_info info;
    if (!locate(save, name, &path) || psp_file_stat(psp, &path, &info))
        return false;
    data->size = (uint32_t)RTR_MIN(info.size, data->capacity);
    uint8_t *bytes = data->size ? psp_writable(psp, data->address, data->size) : NULL;
    return !bytes || !psp_failed(psp_file_read(psp, &path, 0, bytes, data->size));
}

psp_save_outcome psp_save_load(psp_machine *psp, const psp_save *save, psp_save_request *request)
{
    if (request->file[0] && !read_into(psp, save, request->file, &request->data))
        return PSP_SAVE_NO_FILE;
    for (size_t i = 0; i < PSP_SAVE_ASSET_COUNT; i++)
        if (request->assets[i].data.address)
            read_into(psp, save, psp_save_assets[i], &request->assets[i].data);
    psp_sfo_text(&save->description, "TITLE", request->title, sizeof request->title);
    psp_sfo_text(&save->description, "SAVEDATA_TITLE", request->save_title, sizeof request->save_title);
    psp_sfo_text(&save->description, "SAVEDATA_DETAIL", request->detail, sizeof request->detail);
    rtr_reader level = psp_sfo_find(&save->description, "PARENTAL_LEVEL");
    request->parental_level = rtr_read_byte(&level);
    request->binding = PSP_SAVE_FROM_ANY_CONSOLE;
    return PSP_SAVE_DONE;
}

static bool write_file(psp_machine *psp, const psp_save *save, const char *name, const void *bytes, uint32_t size)
{
    psp_path path;
    return locate(save, name, &path) && !psp_failed(psp_file_create(psp, &path)) &&
           (!size || (bytes && !psp_failed(psp_file_write(psp, &path, 0, bytes, size))));
}

static bool write_from(psp_machine *psp, const psp_save *save, const char *name, psp_save_data data)
{
    return write_file(psp, save, name, data.size ? psp_readable(psp, data.address, data.size) : NULL, data.size);
}

static bool write_description(psp_machine *psp, const psp_save *save, const psp_save_request *request, bool secure)
{
    static const uint8_t no_hashes[128];
    char list[SECURE_LIST_SIZE];
    read_secure_list(save, list);
    char *entry = find_secure(list, request->file);
    if (entry)
        memset(entry, 0, SECURE_ENTRY_SIZE);
    if (secure && (entry = find_secure(list, "")))
        memcpy(entry, request->file, strnlen(request->file, SECURE_NAME_SIZE));
    uint32_t level = request->parental_level & UINT8_MAX;
    psp_sfo_entry entries[] = {
        {"CATEGORY", PSP_SFO_TEXT, "MS", 4},
        {"PARENTAL_LEVEL", PSP_SFO_NUMBER, &level, sizeof level},
        {"SAVEDATA_DETAIL", PSP_SFO_TEXT, request->detail, sizeof request->detail},
        {"SAVEDATA_DIRECTORY", PSP_SFO_TEXT, strrchr(save->folder.text, '/') + 1, FOLDER_NAME_SIZE},
        {"SAVEDATA_FILE_LIST", PSP_SFO_BYTES, list, sizeof list},
        {"SAVEDATA_PARAMS", PSP_SFO_BYTES, no_hashes, sizeof no_hashes},
        {"SAVEDATA_TITLE", PSP_SFO_TEXT, request->save_title, sizeof request->save_title},
        {"TITLE", PSP_SFO_TEXT, request->title, sizeof request->title},
    };
    rtr_buffer sfo = {0};
    psp_sfo_write(entries, RTR_COUNT(entries), &sfo);
    if (sfo.failed)
        psp_host_failure(psp, NULL);
    bool ok = write_file(psp, save, PSP_SAVE_DESCRIPTION, sfo.data, (uint32_t)sfo.size);
    rtr_buffer_free(&sfo);
    return ok;
}

psp_save_outcome psp_save_store(psp_machine *psp, const psp_save *save, const psp_save_request *request, bool secure)
{
    bool ok = save->exists || !psp_failed(psp_file_make_folder(psp, &save->folder));
    ok = ok && (!request->file[0] || write_from(psp, save, request->file, request->data));
    for (size_t i = 0; i < PSP_SAVE_ASSET_COUNT; i++)
        if (ok && request->assets[i].data.address && request->assets[i].data.size)
            ok = write_from(psp, save, psp_save_assets[i], request->assets[i].data);
    return ok && write_description(psp, save, request, secure) ? PSP_SAVE_DONE : PSP_SAVE_ACCESS_FAILED;
}

psp_save_outcome psp_save_erase_file(psp_machine *psp, const psp_save *save, const psp_save_request *request)
{
    psp_path path;
    if (request->file[0] && (!locate(save, request->file, &path) || psp_failed(psp_file_remove(psp, &path))))
        return PSP_SAVE_NO_FILE;
    return PSP_SAVE_DONE;
}

psp_save_outcome psp_save_delete(psp_machine *psp, const psp_save *save)
{
    if (!save->exists)
        return PSP_SAVE_MISSING;
    rtr_buffer names = {0};
    psp_path path;
    psp_file_list(psp, &save->folder, &names);
    for (const char *name = NULL; (name = psp_next_name(&names, name));)
        if (!psp_path_join(&save->folder, name, &path))
            psp_file_remove(psp, &path);
    rtr_buffer_free(&names);
    return psp_failed(psp_file_remove(psp, &save->folder)) ? PSP_SAVE_ACCESS_FAILED : PSP_SAVE_DONE;
}
