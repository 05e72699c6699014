#include "engine/libretro/psx_content.h"

#include "engine/tracks.h"
#include "trace/base/file.h"
#include "trace/base/reader.h"
#include "trace/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define EXE_MAGIC "PS-X EXE"

enum { MAX_TEXT_SIZE = 2 << 20, BIOS_SIZE = 512 << 10 };

/* The first bytes of a file, of which the rest stay 0, and its size. */
static bool read_head(const char *path, void *head, size_t head_size, uint64_t *size, rtr_error *error)
{
    *size = rtr_file_status_of(path).size;
    return rtr_file_read_head(path, head, &head_size, error);
}

static bool check_readable(const char *path, rtr_error *error)
{
    return rtr_file_read_head(path, &(char){0}, &(size_t){1}, error);
}

bool rtr_psx_is_exe(const char *path)
{
    char head[sizeof EXE_MAGIC] = {0};
    return rtr_file_read_head(path, head, &(size_t){sizeof head - 1}, &(rtr_error){0}) && strcmp(head, EXE_MAGIC) == 0;
}

static bool check_exe(const char *path, rtr_error *error)
{
    uint8_t header[RTR_PSX_EXE_HEADER_SIZE] = {0};
    uint64_t size = 0;
    if (!read_head(path, header, sizeof header, &size, error))
        return false;
    if (memcmp(header, EXE_MAGIC, strlen(EXE_MAGIC)) != 0)
        return rtr_fail(error, RTR_ERROR_FOREIGN,
                        "%s: not a " EXE_MAGIC "; for a disc, give its .cue, .ccd, .toc or .m3u file", path);
    if (size < sizeof header)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the " EXE_MAGIC " is cut short, within its 2,048-byte header",
                        path);
    uint64_t text_size = rtr_load_le(header + RTR_PSX_EXE_TEXT_SIZE, sizeof(uint32_t));
    if (text_size != size - sizeof header)
        return rtr_fail(error, RTR_ERROR_DAMAGED,
                        "%s: the " EXE_MAGIC " header gives a text size of %" PRIu64
                        " bytes at offset 0x1c, but %" PRIu64 " follow it",
                        path, text_size, size - sizeof header);
    return text_size <= MAX_TEXT_SIZE ||
           rtr_fail(error, RTR_ERROR_LIMIT, "%s: a text size of %" PRIu64 " bytes does not fit in the PS1's 2 MiB",
                    path, text_size);
}

static bool is_listed(const char *word, const char *const *list)
{
    while (*list && strcasecmp(word, *list) != 0)
        list++;
    return *list != NULL;
}

/* A .cue or .toc file, as far as it has been read. */
typedef struct track_sheet {
    rtr_lines lines;
    char *first_file;
    unsigned track_count;
    bool is_raw; /* the first file begins with track 1, in raw sectors */
} track_sheet;

static bool check_file(track_sheet *sheet, const char *name, rtr_error *error)
{
    char *path = rtr_tracks_path(sheet->lines.name, name);
    rtr_error cause;
    bool ok = path ? check_readable(path, &cause) ||
                         rtr_lines_fail(&sheet->lines, error, "cannot read the disc's track: %s", cause.message)
                   : rtr_fail_memory(error);
    if (sheet->first_file)
        free(path);
    else
        sheet->first_file = path;
    return ok;
}

static bool check_track(track_sheet *sheet, const char *format, rtr_error *error)
{
    static const char *const raw[] = {"MODE2/2352", "MODE1/2352", NULL};
    static const char *const other[] = {"AUDIO", "MODE1/2048", "MODE2/2048", "MODE2/2324", "MODE2/2336", NULL};
    if (!sheet->first_file)
        return rtr_lines_fail(&sheet->lines, error, "this TRACK has no FILE before it");
    if (!is_listed(format, raw) && !is_listed(format, other))
        return rtr_lines_fail(&sheet->lines, error, "unknown track format '%s'", format);
    if (sheet->track_count++)
        return true;
    sheet->is_raw = is_listed(format, raw);
    return sheet->is_raw || strcasecmp(format, "MODE2/2336") == 0 ||
           rtr_lines_fail(&sheet->lines, error, "the disc's first track is %s, and the PS1 core needs MODE2/2352",
                          format);
}

static bool check_cue_line(track_sheet *sheet, rtr_error *error)
{
    static const char *const ignored[] = {"",     "REM",   "FLAGS",     "CATALOG",    "CDTEXTFILE",
                                          "ISRC", "TITLE", "PERFORMER", "SONGWRITER", NULL};
    static const char *const timed[] = {"INDEX", "PREGAP", "POSTGAP", NULL};
    static const char *const file_types[] = {"BINARY", "OGG", "VORBIS", "WAVE", "WAV", "PCM", "MPC", "MP+", NULL};
    char *rest = sheet->lines.text;
    const char *command = rtr_tracks_take_word(&rest);
    const char *first = rtr_tracks_take_word(&rest);
    const char *second = rtr_tracks_take_word(&rest);
    if (strcasecmp(command, "FILE") == 0)
        return is_listed(second, file_types)
                   ? check_file(sheet, first, error)
                   : rtr_lines_fail(&sheet->lines, error, "expected FILE \"NAME\" BINARY, with the name in quotes");
    if (strcasecmp(command, "TRACK") == 0)
        return check_track(sheet, second, error);
    if (!is_listed(command, timed))
        return is_listed(command, ignored) ||
               rtr_lines_fail(&sheet->lines, error, "not a line of a disc's cue sheet: '%.40s'", command);
    const char *time = strcasecmp(command, "INDEX") == 0 ? second : first;
    char frames[2];
    if (sscanf(time, "%*[0-9]:%*[0-9]:%1[0-9]", frames) != 1)
        return rtr_lines_fail(&sheet->lines, error, "expected a time such as 00:02:00, not '%.40s'", time);
    if (sheet->track_count == 1 && strcasecmp(command, "POSTGAP") != 0 && time[strspn(time, "0:")])
        sheet->is_raw = false;
    return true;
}

static bool check_toc_line(track_sheet *sheet, rtr_error *error)
{
    char *rest = sheet->lines.text;
    const char *command = rtr_tracks_take_word(&rest);
    sheet->track_count += strcasecmp(command, "TRACK") == 0;
    return !rtr_tracks_names_file(command) || check_file(sheet, rtr_tracks_take_word(&rest), error);
}

/* The core takes a disc of no region for an American one. */
static bool check_image(const char *path, rtr_psx_content *content, rtr_error *error)
{
    if (!rtr_psx_disc_inspect(path, &content->region, error))
        return false;
    if (content->region != RTR_PSX_UNKNOWN)
        return true;
    content->region = RTR_PSX_AMERICA;
    snprintf(content->unreadable_image, sizeof content->unreadable_image, "%s", rtr_path_name(path));
    return true;
}

static bool check_sheet(const char *path, rtr_psx_content *content, rtr_error *error)
{
    track_sheet sheet = {0};
    if (!rtr_lines_open(path, &sheet.lines, error))
        return false;
    bool ok = true;
    while (ok && rtr_lines_next(&sheet.lines))
        ok = rtr_path_has_extension(path, "toc") ? check_toc_line(&sheet, error) : check_cue_line(&sheet, error);
    ok = rtr_lines_close(&sheet.lines, error) && ok &&
         (sheet.track_count || rtr_fail(error, RTR_ERROR_INVALID, "%s: the disc has no tracks", path)) &&
         (!sheet.is_raw || check_image(sheet.first_file, content, error));
    free(sheet.first_file);
    return ok;
}

static bool check_clone(const char *path, rtr_psx_content *content, rtr_error *error)
{
    char *image = rtr_tracks_clone_path(path, false);
    char *subchannels = rtr_tracks_clone_path(path, true);
    bool ok = ((image && subchannels) || rtr_fail_memory(error)) && check_image(image, content, error) &&
              check_readable(image, error) && check_readable(subchannels, error);
    free(image);
    free(subchannels);
    return ok;
}

static bool is_disc(const char *path)
{
    return rtr_path_has_extension(path, "cue") || rtr_path_has_extension(path, "toc") ||
           rtr_path_has_extension(path, "ccd");
}

static bool check_disc(const char *path, rtr_psx_content *content, rtr_error *error)
{
    if (!is_disc(path))
        return rtr_fail(error, RTR_ERROR_FOREIGN, "%s: a disc must be a .cue, .ccd or .toc file", path);
    return rtr_path_has_extension(path, "ccd") ? check_clone(path, content, error) : check_sheet(path, content, error);
}

/* The first disc chooses the region. */
static bool check_playlist(const char *path, rtr_psx_content *content, rtr_error *error)
{
    char head[sizeof "\xef\xbb\xbf"] = {0};
    uint64_t size;
    if (read_head(path, head, sizeof head - 1, &size, error) && strcmp(head, "\xef\xbb\xbf") == 0)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "%s:1: the PS1 core cannot read a playlist with a byte-order mark; save it without one", path);
    rtr_lines lines;
    if (!rtr_lines_open(path, &lines, error))
        return false;
    unsigned count = 0;
    while (rtr_lines_next(&lines)) {
        if (!*rtr_text_trim(lines.text) || lines.text[0] == '#')
            continue;
        char *disc = rtr_tracks_path(path, lines.text);
        rtr_psx_region first = content->region;
        rtr_error cause;
        if (!(disc ? check_disc(disc, content, &cause) : rtr_fail_memory(&cause)))
            rtr_lines_fail(&lines, error, "%s", cause.message);
        if (count++)
            content->region = first;
        free(disc);
    }
    return rtr_lines_close(&lines, error) &&
           (count || rtr_fail(error, RTR_ERROR_INVALID, "%s: the playlist names no disc", path));
}

bool rtr_psx_check_content(const char *path, rtr_psx_content *content, rtr_error *error)
{
    *content = (rtr_psx_content){0};
    if (rtr_path_has_extension(path, "m3u"))
        return check_playlist(path, content, error);
    if (is_disc(path))
        return check_disc(path, content, error);
    content->region = RTR_PSX_AMERICA;
    content->is_exe = true;
    return check_exe(path, error);
}

static const struct {
    const char *file;
    const char *region;
} bioses[] = {
    [RTR_PSX_UNKNOWN] = {"scph5501.bin", "or scph5500.bin for Japan, or scph5502.bin for Europe"},
    [RTR_PSX_JAPAN] = {"scph5500.bin", "for a Japanese disc"},
    [RTR_PSX_AMERICA] = {"scph5501.bin", "for an American disc or a " EXE_MAGIC},
    [RTR_PSX_EUROPE] = {"scph5502.bin", "for a European disc"},
};

static bool check_bios_size(const char *path, rtr_error *error)
{
    uint8_t byte;
    uint64_t size = 0;
    /* The core leaves the rest of a short ROM uninitialised, and no two runs need agree on it. */
    return read_head(path, &byte, 1, &size, error) &&
           (size == BIOS_SIZE || rtr_fail(error, RTR_ERROR_FOREIGN,
                                          "%s: a PS1 BIOS has 524288 bytes, and this file has %" PRIu64, path, size));
}

const char *rtr_psx_bios_name(rtr_psx_region region)
{
    return bioses[region].file;
}

/* Leaves the path as it is once one has been found. */
static bool look_for_bios(const char *folder, const char *name, char **path, rtr_error *error)
{
    if (*path || !folder)
        return true;
    char *candidate = rtr_format("%s/%s", folder, name);
    if (!candidate)
        return rtr_fail_memory(error);
    bool exists = rtr_file_exists(candidate);
    if (exists && check_bios_size(candidate, error)) {
        *path = candidate;
        return true;
    }
    free(candidate);
    return !exists;
}

bool rtr_psx_check_bios(const char *folder, rtr_psx_region region, char **path, rtr_error *error)
{
    *path = NULL;
    for (unsigned candidate = RTR_PSX_JAPAN; candidate < RTR_COUNT(bioses); candidate++) {
        bool fits = region == RTR_PSX_UNKNOWN || region == candidate;
        if (fits && !look_for_bios(folder, bioses[candidate].file, path, error))
            return false;
    }
    if (!look_for_bios(folder, RTR_PSX_OPENBIOS_NAME, path, error))
        return false;
    return *path ||
           rtr_fail(error, RTR_ERROR_NO_FIRMWARE,
                    "the PS1 BIOS %s (%s) is missing%s%s (the free " RTR_PSX_OPENBIOS_NAME
                    " will do, and the core pcsx_rearmed needs none: see \"Without Sony's BIOS\" in docs/ps1.md)",
                    bioses[region].file, bioses[region].region, folder ? " from " : "", folder ? folder : "");
}
