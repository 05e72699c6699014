#include "engine/psp/io/battery.h"

#include "engine/psp/devices/dialogs/savedata.h"
#include "engine/psp/devices/sfo.h"
#include "trace/base/file.h"
#include "trace/base/pack.h"
#include "trace/base/text.h"

#define SAVES "/PSP/SAVEDATA/"

static bool begins(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

static bool resolve(psp_machine *psp, const char *name, psp_path *path)
{
    char text[PSP_PATH_SIZE];
    int length = snprintf(text, sizeof text, PSP_SAVE_ROOT "/%s", name);
    if (begins(name, "ms0/") || begins(name, "host0/"))
        length = snprintf(text, sizeof text, "%.*s:%s", (int)strcspn(name, "/"), name, strchr(name, '/'));
    return length < PSP_PATH_SIZE && !psp_path_resolve(psp, text, path);
}

static void make_folders_round(psp_machine *psp, const psp_path *path)
{
    for (const char *slash = path->text; *slash && (slash = strchr(slash + 1, '/'));) {
        psp_path folder = *path;
        folder.text[slash - path->text] = '\0';
        psp_file_make_folder(psp, &folder);
    }
}

/* A PSP, and PPSSPP unless it is told not to, encrypts a save and notes that in the first bit of these parameters. */
static bool is_encrypted(const char *name, const msgpack_object_bin *contents)
{
    if (strcasecmp(rtr_path_name(name), PSP_SAVE_DESCRIPTION) != 0)
        return false;
    rtr_buffer description = {0};
    rtr_buffer_put(&description, contents->ptr, contents->size);
    rtr_reader parameters = psp_sfo_find(&description, "SAVEDATA_PARAMS");
    rtr_reader secure_files = psp_sfo_find(&description, "SAVEDATA_FILE_LIST");
    bool encrypted = rtr_read_byte(&parameters) & 1 && rtr_read_byte(&secure_files);
    rtr_buffer_free(&description);
    return encrypted;
}

static bool load_file(psp_machine *psp, const char *name, const msgpack_object_bin *contents, rtr_error *error)
{
    psp_path path;
    if (!name || !contents)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "the names of a PSP save's files must be UTF-8");
    if (is_encrypted(name, contents))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "%s says that the save is encrypted, and this machine cannot decrypt it; have PPSSPP write it "
                        "again with EncryptSave = False",
                        name);
    if (!resolve(psp, name, &path))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s is no path on a PSP", name);
    make_folders_round(psp, &path);
    bool written = !psp_failed(psp_file_create(psp, &path)) &&
                   !psp_failed(psp_file_write(psp, &path, 0, contents->ptr, contents->size));
    return written || rtr_fail(error, RTR_ERROR_LIMIT, "%s cannot be put on the Memory Stick", name);
}

bool psp_load_battery(psp_machine *psp, const rtr_battery *battery, rtr_error *error)
{
    if (!battery->size)
        return true;
    msgpack_unpacked message;
    bool unpacked = rtr_unpack(battery->bytes, battery->size, &message, error);
    bool ok = unpacked && message.data.type == MSGPACK_OBJECT_MAP;
    if (!ok)
        rtr_fail(error, RTR_ERROR_FOREIGN, "a PSP save is a folder: give the one that holds " PSP_SAVE_DESCRIPTION);
    for (size_t i = 0; ok && i < message.data.via.map.size; i++) {
        const msgpack_object_kv *file = &message.data.via.map.ptr[i];
        char *name = rtr_unpack_text(&file->key);
        ok = load_file(psp, name, rtr_unpack_bin(&file->val), error);
        free(name);
    }
    if (unpacked)
        msgpack_unpacked_destroy(&message);
    return ok || rtr_fail_in(error, "%s", battery->name);
}

typedef struct packing {
    msgpack_packer packer;
    size_t count;
} packing;

static void pack_file(void *user, const char *device, const char *path, const rtr_buffer *contents)
{
    packing *files = user;
    char name[PSP_PATH_SIZE + PSP_DEVICE_NAME_SIZE];
    if (strcmp(device, "ms0") == 0 && begins(path, SAVES))
        snprintf(name, sizeof name, "%s", path + strlen(SAVES));
    else
        snprintf(name, sizeof name, "%s%s", device, path);
    /* No other folder could hold a file whose name is not text. */
    if (!rtr_text_is_utf8(name, strlen(name)))
        return;
    rtr_pack_text(&files->packer, name);
    msgpack_pack_bin_with_body(&files->packer, contents->data, contents->size);
    files->count++;
}

bool psp_save_battery(rtr_machine *machine, rtr_buffer *battery, rtr_error *error)
{
    rtr_buffer entries = {0};
    packing files = {.packer = rtr_packer(&entries)};
    psp_visit_written_files((psp_machine *)machine, pack_file, &files);
    if (files.count) {
        msgpack_packer packer = rtr_packer(battery);
        msgpack_pack_map(&packer, files.count);
        rtr_buffer_put(battery, entries.data, entries.size);
    }
    bool ok = rtr_buffer_check(&entries, error) && rtr_buffer_check(battery, error);
    rtr_buffer_free(&entries);
    return ok;
}
