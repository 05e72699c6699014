/* flash0:, the firmware's files. They are the user's to supply, but where a font is missing, one of ours stands in. */
#include "engine/psp/devices/fonts/stand_in.h"
#include "engine/psp/io/host.h"
#include "engine/psp/report.h"

#define FONT_FOLDER "/font"

enum { FLASH_MICROSECONDS = 500, LOOK_COUNT = 8 };

typedef struct firmware_font {
    const char *name;
    psp_font_look look;
} firmware_font;

/* The Latin styles are from pspautotests' font/fontlist. Each comes with and without serifs, which ours never has. */
static const firmware_font fonts[] = {
    {"arib.pgf", {0}},
    {"jpn0.pgf", {0}},
    {"kr0.pgf", {0}},
    {"ltn0.pgf", {0}},
    {"ltn1.pgf", {0}},
    {"ltn2.pgf", {.italic = true}},
    {"ltn3.pgf", {.italic = true}},
    {"ltn4.pgf", {.bold = true}},
    {"ltn5.pgf", {.bold = true}},
    {"ltn6.pgf", {.bold = true, .italic = true}},
    {"ltn7.pgf", {.bold = true, .italic = true}},
    {"ltn8.pgf", {.small = true}},
    {"ltn9.pgf", {.small = true}},
    {"ltn10.pgf", {.small = true, .italic = true}},
    {"ltn11.pgf", {.small = true, .italic = true}},
    {"ltn12.pgf", {.small = true, .bold = true}},
    {"ltn13.pgf", {.small = true, .bold = true}},
    {"ltn14.pgf", {.small = true, .bold = true, .italic = true}},
    {"ltn15.pgf", {.small = true, .bold = true, .italic = true}},
};

typedef struct flash {
    rtr_buffer made[LOOK_COUNT];
} flash;

extern const psp_library psp_flash_library;

static flash *flash_of(psp_machine *psp)
{
    return psp_state(psp, &psp_flash_library);
}

static bool is_font_folder(const psp_machine *psp, const char *path)
{
    return psp->revision >= PSP_REVISION_2 && strcasecmp(path, FONT_FOLDER) == 0;
}

static const firmware_font *find_font(const psp_machine *psp, const char *path)
{
    size_t length = strlen(FONT_FOLDER "/");
    if (psp->revision < PSP_REVISION_2 || strncasecmp(path, FONT_FOLDER "/", length) != 0)
        return NULL;
    for (size_t i = 0; i < RTR_COUNT(fonts); i++)
        if (strcasecmp(path + length, fonts[i].name) == 0)
            return &fonts[i];
    return NULL;
}

/* NULL unless the path is a font's. */
static const rtr_buffer *stand_in_for(psp_machine *psp, const char *path)
{
    const firmware_font *font = find_font(psp, path);
    if (!font)
        return NULL;
    rtr_buffer *file = &flash_of(psp)->made[font->look.small << 2 | font->look.bold << 1 | font->look.italic];
    if (!file->size)
        psp_make_stand_in_font(font->look, file);
    if (!file->failed)
        return file;
    psp_host_failure(psp, NULL);
    return NULL;
}

static void warn(psp_machine *psp, const char *path, const char *outcome)
{
    psp_report_warning(
        psp, "the program wants the firmware's flash0:%.64s, %s; the option flash0=DIR names a folder that has %.63s",
        path, outcome, path + 1);
}

static uint32_t stat_flash(psp_machine *psp, const char *path, psp_file_info *info)
{
    uint32_t result = psp_firmware_folder.stat(psp, path, info);
    if (!result)
        return 0;
    const rtr_buffer *font = stand_in_for(psp, path);
    if (!font && !is_font_folder(psp, path)) {
        warn(psp, path, "which is missing");
        return result;
    }
    *info = (psp_file_info){.is_folder = !font, .size = font ? font->size : 0};
    if (font)
        psp_report_host(psp, "stand-in", "flash0", path, font->size);
    return 0;
}

static void add_name(rtr_buffer *names, const char *name)
{
    for (const char *listed = NULL; (listed = psp_next_name(names, listed));)
        if (strcasecmp(listed, name) == 0)
            return;
    rtr_buffer_put(names, name, strlen(name) + 1);
}

static uint32_t list_flash(psp_machine *psp, const char *path, rtr_buffer *names)
{
    uint32_t result = psp_firmware_folder.list(psp, path, names);
    if (!*path && psp->revision >= PSP_REVISION_2)
        add_name(names, &FONT_FOLDER[1]);
    for (size_t i = 0; i < RTR_COUNT(fonts) && is_font_folder(psp, path); i++)
        add_name(names, fonts[i].name);
    return result;
}

static uint32_t read_flash(psp_machine *psp, const char *path, uint64_t offset, void *bytes, uint32_t size)
{
    if (!psp_firmware_folder.stat(psp, path, &(psp_file_info){0}))
        return psp_firmware_folder.read(psp, path, offset, bytes, size);
    const rtr_buffer *font = stand_in_for(psp, path);
    if (!font || offset + size > font->size)
        return PSP_ERROR_IO;
    warn(psp, path, "for which a plain Latin font stands in");
    memcpy(bytes, font->data + offset, size);
    return 0;
}

static void close_flash(psp_machine *psp)
{
    for (size_t i = 0; i < LOOK_COUNT; i++)
        rtr_buffer_free(&flash_of(psp)->made[i]);
}

static const psp_device flash_device = {.name = "flash0",
                                        .alias = "flash1",
                                        .microseconds = FLASH_MICROSECONDS,
                                        .stat = stat_flash,
                                        .list = list_flash,
                                        .read = read_flash};

const psp_library psp_flash_library = {
    .name = "flash",
    .state_size = sizeof(flash),
    .devices = (const psp_device *const[]){&flash_device, NULL},
    .close = close_flash,
};
