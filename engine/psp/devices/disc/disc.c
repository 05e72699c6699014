/* A disc as content: its files as disc0:, its sectors as umd0:, and the program that it boots. */
#include "engine/psp/devices/columns.h"
#include "engine/psp/devices/device.h"
#include "engine/psp/devices/disc/catalog.h"
#include "engine/psp/devices/sfo.h"
#include "engine/psp/io/files.h"
#include "engine/psp/loader/loader.h"
#include "trace/base/file.h"
#include "trace/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { ACCESS_MICROSECONDS = 100, GAME_DISC = 0x10, TITLE_SIZE = 128, ID_SIZE = 16 };

enum control {
    GET_SECTOR_SIZE = 0x01020003,
    GET_POSITION = 0x01020004,
    GET_FIRST_SECTOR = 0x01020006,
    GET_FILE_SIZE = 0x01020007,
    GET_SECTOR_POSITION = 0x01d20001,
    GET_DISC_TYPE = 0x01f20001,
};

typedef struct disc {
    psp_image *image;
    psp_catalog catalog;
    char title[TITLE_SIZE], id[ID_SIZE];
} disc;

extern const psp_library psp_disc_library;

static disc *disc_of(psp_machine *psp)
{
    return psp_state(psp, &psp_disc_library);
}

/* "/sce_lbnSECTOR_sizeBYTES", both in hexadecimal, names any run of sectors as a file. */
static bool parse_extent(const char *path, psp_file_info *info)
{
    static const char before_sector[] = "/sce_lbn", before_size[] = "_size";
    if (strncasecmp(path, before_sector, strlen(before_sector)) != 0)
        return false;
    char *rest;
    info->sector = (uint32_t)strtoull(path + strlen(before_sector), &rest, 16);
    if (strncasecmp(rest, before_size, strlen(before_size)) != 0)
        return false;
    info->size = (uint32_t)strtoull(rest + strlen(before_size), NULL, 16);
    return true;
}

static uint32_t stat_file(psp_machine *psp, const char *path, psp_file_info *info)
{
    const disc *state = disc_of(psp);
    *info = (psp_file_info){0};
    if (!state->image)
        return PSP_ERROR_NO_DEVICE;
    if (parse_extent(path, info)) {
        uint64_t start = (uint64_t)info->sector * RTR_ISO_SECTOR_SIZE, total = psp_image_size(state->image);
        info->size = RTR_MIN(info->size, total - start);
        return start <= total ? 0 : PSP_ERROR_NO_FILE;
    }
    const psp_disc_entry *entry = psp_catalog_find(&state->catalog, path);
    if (!entry)
        return PSP_ERROR_NO_FILE;
    *info = (psp_file_info){.is_folder = entry->is_folder, .size = entry->size, .sector = entry->sector};
    return 0;
}

static uint32_t list_folder(psp_machine *psp, const char *path, rtr_buffer *names)
{
    const psp_catalog *catalog = &disc_of(psp)->catalog;
    const psp_disc_entry *folder = psp_catalog_find(catalog, path);
    if (!folder)
        return PSP_ERROR_NO_FILE;
    for (size_t i = 0; i < folder->child_count; i++) {
        const char *name = catalog->items[folder->first_child + i].name;
        rtr_buffer_put(names, name, strlen(name) + 1);
    }
    return 0;
}

static uint32_t stat_sectors(psp_machine *psp, const char *path PSP_UNUSED, psp_file_info *info)
{
    const psp_image *image = disc_of(psp)->image;
    *info = (psp_file_info){.size = image ? psp_image_size(image) : 0};
    return image ? 0 : PSP_ERROR_NO_DEVICE;
}

/* A damaged image stops the run: the guest would only hide the cause. */
static uint32_t read_sectors(psp_machine *psp, const char *path PSP_UNUSED, uint64_t offset, void *bytes, uint32_t size)
{
    rtr_error error;
    if (!disc_of(psp)->image)
        return PSP_ERROR_NO_DEVICE;
    if (psp_image_read(disc_of(psp)->image, offset, bytes, size, &error))
        return 0;
    psp_host_failure(psp, &error);
    return PSP_ERROR_IO;
}

static uint32_t read_file(psp_machine *psp, const char *path, uint64_t offset, void *bytes, uint32_t size)
{
    psp_file_info info;
    uint32_t result = stat_file(psp, path, &info);
    return result ? result : read_sectors(psp, path, (uint64_t)info.sector * RTR_ISO_SECTOR_SIZE + offset, bytes, size);
}

static uint32_t answer(psp_machine *psp, const psp_control *control, uint64_t value, uint32_t size)
{
    if (control->out_size < size || !psp_is_mapped(control->out, size))
        return PSP_ERROR_INVALID_ARGUMENT;
    psp_write(psp, control->out, &value, size);
    return 0;
}

static uint32_t control_file(psp_machine *psp, psp_open_file *file, const psp_control *control)
{
    psp_file_info info;
    stat_file(psp, file->path, &info);
    switch (control->command) {
    case GET_SECTOR_SIZE:
        return answer(psp, control, RTR_ISO_SECTOR_SIZE, sizeof(uint32_t));
    case GET_POSITION:
        return answer(psp, control, file->position, sizeof(uint32_t));
    case GET_SECTOR_POSITION:
        return answer(psp, control, file->position / RTR_ISO_SECTOR_SIZE, sizeof(uint32_t));
    case GET_FIRST_SECTOR:
        return answer(psp, control, info.sector, sizeof(uint32_t));
    case GET_FILE_SIZE:
        return answer(psp, control, info.size, sizeof(uint64_t));
    default:
        return psp_unimplemented(psp, "disc ioctl 0x%08x", control->command);
    }
}

static uint32_t control_drive(psp_machine *psp, const psp_control *control)
{
    if (control->command == GET_DISC_TYPE)
        return answer(psp, control, (uint64_t)GAME_DISC << 32 | UINT32_MAX, sizeof(uint64_t));
    return psp_unimplemented(psp, "disc devctl 0x%08x", control->command);
}

static const psp_device files_device = {.name = "disc0",
                                        .alias = "isofs0",
                                        .microseconds = ACCESS_MICROSECONDS,
                                        .stat = stat_file,
                                        .list = list_folder,
                                        .read = read_file,
                                        .ioctl = control_file,
                                        .devctl = control_drive};
static const psp_device sectors_device = {.name = "umd0",
                                          .alias = "umd1",
                                          .block_size = RTR_ISO_SECTOR_SIZE,
                                          .microseconds = ACCESS_MICROSECONDS,
                                          .stat = stat_sectors,
                                          .read = read_sectors,
                                          .ioctl = control_file,
                                          .devctl = control_drive};

/* A PS1 disc is an ISO too, so the system's name in the volume descriptor decides. */
static bool accepts(const char *path, const uint8_t *head, size_t head_size)
{
    static const char signature[] = "\1CD001\1\0PSP GAME";
    if (psp_image_is_compressed(head, head_size))
        return true;
    char found[sizeof signature - 1];
    psp_image *image;
    rtr_error error;
    if (!rtr_path_has_extension(path, "iso") || !psp_image_open(path, &image, &error))
        return false;
    psp_catalog catalog = {0};
    bool named = psp_image_read(image, 16 * RTR_ISO_SECTOR_SIZE, found, sizeof found, &error) &&
                 memcmp(found, signature, sizeof found) == 0;
    bool other_console =
        !named && psp_catalog_read(image, &catalog, &error) && !psp_catalog_find(&catalog, "/PSP_GAME");
    psp_catalog_free(&catalog);
    psp_image_close(image);
    return !other_console;
}

/* A file that is not there is left empty. */
static bool read_whole(const disc *state, const char *path, rtr_buffer *contents, rtr_error *error)
{
    const psp_disc_entry *entry = psp_catalog_find(&state->catalog, path);
    contents->size = 0;
    if (!entry || entry->is_folder)
        return true;
    if (entry->size > PSP_OVERLAY_LIMIT)
        return rtr_fail(error, RTR_ERROR_LIMIT, "%s: %s is too large", psp_image_name(state->image), path);
    uint8_t *room = rtr_buffer_room(contents, entry->size);
    if (!room)
        return rtr_fail_memory(error);
    contents->size = entry->size;
    return psp_image_read(state->image, (uint64_t)entry->sector * RTR_ISO_SECTOR_SIZE, room, entry->size, error);
}

static bool boot_disc(psp_machine *psp, const char *path, psp_boot *boot, rtr_error *error)
{
    static const char *const programs[] = {"/PSP_GAME/SYSDIR/EBOOT.BIN", "/PSP_GAME/SYSDIR/BOOT.BIN"};
    disc *state = disc_of(psp);
    rtr_buffer *contents = &boot->executable;
    if (!psp_image_open(path, &state->image, error) || !psp_catalog_read(state->image, &state->catalog, error) ||
        !read_whole(state, "/PSP_GAME/PARAM.SFO", contents, error))
        return false;
    psp_sfo_text(contents, "TITLE", state->title, sizeof state->title);
    psp_sfo_text(contents, "DISC_ID", state->id, sizeof state->id);
    bool encrypted = false;
    for (size_t i = 0; i < RTR_COUNT(programs); i++) {
        if (!read_whole(state, programs[i], contents, error))
            return false;
        if (psp_is_encrypted(contents->data, contents->size)) {
            encrypted = true;
        } else if (psp_is_program(contents->data, contents->size)) {
            snprintf(boot->path, sizeof boot->path, "disc0:%s", programs[i]);
            return true;
        }
    }
    if (encrypted)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "%s: EBOOT.BIN is encrypted and there is no plain BOOT.BIN; put a decrypted copy in the image",
                        path);
    return rtr_fail(error, RTR_ERROR_FOREIGN, "%s: PSP_GAME/SYSDIR holds no EBOOT.BIN or BOOT.BIN that is a program",
                    path);
}

static void describe(rtr_writer *writer, const char *key, const char *text)
{
    if (*text && rtr_text_is_utf8(text, strlen(text)))
        rtr_writer_set_property(writer, key, text);
}

static void attach(psp_machine *psp, rtr_writer *writer)
{
    describe(writer, PSP_KEY_DISC_TITLE, disc_of(psp)->title);
    describe(writer, PSP_KEY_DISC_ID, disc_of(psp)->id);
}

static void close_disc(psp_machine *psp)
{
    psp_catalog_free(&disc_of(psp)->catalog);
    psp_image_close(disc_of(psp)->image);
}

const psp_library psp_disc_library = {
    .name = "disc",
    .state_size = sizeof(disc),
    .devices = (const psp_device *const[]){&files_device, &sectors_device, NULL},
    .close = close_disc,
    .attach = attach,
    .accepts = accepts,
    .boot = boot_disc,
};
