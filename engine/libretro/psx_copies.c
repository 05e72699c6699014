#include "engine/libretro/psx_copies.h"

#include "engine/libretro/psx_content.h"
#include "engine/tracks.h"
#include "trace/base/file.h"
#include "trace/base/text.h"

#include <stdlib.h>
#include <string.h>

static bool write_file(const char *path, const rtr_buffer *bytes, rtr_error *error)
{
    if (!path)
        return rtr_fail_memory(error);
    return rtr_buffer_check(bytes, error) && rtr_file_write(path, RTR_REPLACE_NOTHING, bytes->data, bytes->size, error);
}

static char *write_content(const char *folder, const char *extension, const rtr_buffer *bytes, rtr_error *error)
{
    char *path = rtr_format("%s/content.%s", folder, extension);
    if (write_file(path, bytes, error))
        return path;
    free(path);
    return NULL;
}

char *rtr_psx_copy_exe(const rtr_buffer *exe, const char *folder, rtr_error *error)
{
    return write_content(folder, "exe", exe, error);
}

bool rtr_psx_copy_bios(const rtr_buffer *rom, const char *folder, rtr_error *error)
{
    bool ok = true;
    for (rtr_psx_region region = RTR_PSX_JAPAN; ok && region <= RTR_PSX_EUROPE; region++) {
        char *path = rtr_format("%s/%s", folder, rtr_psx_bios_name(region));
        ok = write_file(path, rom, error);
        free(path);
    }
    return ok;
}

static bool copy_sectors(const char *from, FILE *to, bool is_first, rtr_error *error)
{
    FILE *file = rtr_file_open(from, "r");
    if (!file)
        return rtr_fail_errno(error, "%s", from);
    uint8_t sector[RTR_PSX_RAW_SECTOR_SIZE];
    size_t size = sizeof sector;
    for (size_t number = 0; size == sizeof sector; number++) {
        size = fread(sector, 1, sizeof sector, file);
        if (is_first && number == RTR_PSX_LICENCE_SECTOR)
            rtr_psx_disc_make_readable(sector);
        fwrite(sector, 1, size, to);
    }
    bool ok = !ferror(file) || rtr_fail_errno(error, "%s", from);
    fclose(file);
    return ok;
}

static bool copy_track(const char *from, const char *to, bool is_first, rtr_error *error)
{
    rtr_output output;
    if (!from || !to)
        return rtr_fail_memory(error);
    if (!rtr_output_open(to, RTR_REPLACE_NOTHING, &output, error))
        return false;
    if (copy_sectors(from, output.stream, is_first, error))
        return rtr_output_commit(&output, error);
    rtr_output_abandon(&output);
    return false;
}

static bool copy_line(rtr_lines *lines, const char *folder, unsigned *file_count, rtr_buffer *sheet, rtr_error *error)
{
    char *rest = lines->text;
    const char *command = rtr_tracks_take_word(&rest);
    if (!rtr_tracks_names_file(command)) {
        rtr_buffer_printf(sheet, "%s %s\n", command, rest);
        return true;
    }
    char *from = rtr_tracks_path(lines->name, rtr_tracks_take_word(&rest));
    char *to = rtr_format("%s/track%u", folder, *file_count);
    rtr_buffer_printf(sheet, "%s \"track%u\" %s\n", command, *file_count, rest);
    bool ok = copy_track(from, to, *file_count == 0, error);
    ++*file_count;
    free(from);
    free(to);
    return ok;
}

char *rtr_psx_copy_disc(const char *sheet, const char *folder, rtr_error *error)
{
    rtr_lines lines;
    if (!rtr_lines_open(sheet, &lines, error))
        return NULL;
    rtr_buffer copy = {0};
    unsigned file_count = 0;
    bool ok = true;
    while (ok && rtr_lines_next(&lines))
        ok = copy_line(&lines, folder, &file_count, &copy, error);
    ok = rtr_lines_close(&lines, error) && ok;
    char *path = ok ? write_content(folder, "cue", &copy, error) : NULL;
    rtr_buffer_free(&copy);
    return path;
}
