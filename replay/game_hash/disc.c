/* Sector layouts are those of ECMA-130. */
#include "replay/game_hash/disc.h"

#include "engine/tracks.h"
#include "trace/base/file.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TRACKS = 99, SECTORS_A_SECOND = 75, LEAD_IN = 150, NAME_SIZE = 1024 };
enum { MODE_1_HEADER = 16, MODE_2_HEADER = 24, SUBHEADER = 8, HEADLESS_SECTOR_SIZE = 2336 };

typedef struct sheet_track {
    char file[NAME_SIZE];
    int number;
    unsigned session;
    bool is_data;
    bool has_index;
    uint32_t sector_size;
    uint32_t first_index; /* these two are in sectors from the start of the file */
    uint32_t start_index;
    uint64_t offset; /* of its first index */
} sheet_track;

typedef struct cue_sheet {
    sheet_track tracks[MOST_TRACKS];
    size_t count;
    char file[NAME_SIZE];
    unsigned session;
} cue_sheet;

static void add_track(cue_sheet *sheet, char *text)
{
    sheet_track *track = &sheet->tracks[sheet->count++];
    track->number = (int)strtol(text, &text, 10);
    const char *slash = strchr(text, '/');
    track->is_data = slash;
    track->sector_size = slash ? (uint32_t)strtoul(slash + 1, NULL, 10) : RTR_RAW_SECTOR_SIZE;
    track->session = sheet->session;
    memcpy(track->file, sheet->file, sizeof track->file);
}

static void add_index(cue_sheet *sheet, char *text)
{
    sheet_track *track = &sheet->tracks[sheet->count - 1];
    unsigned long number = strtoul(text, &text, 10);
    unsigned long minutes = strtoul(text, &text, 10);
    unsigned long seconds = strtoul(text + (*text == ':'), &text, 10);
    uint32_t sector =
        (uint32_t)((minutes * 60 + seconds) * SECTORS_A_SECOND + strtoul(text + (*text == ':'), NULL, 10));
    if (number == 1)
        track->start_index = sector;
    if (track->has_index)
        return;
    track->has_index = true;
    track->first_index = sector;
    const sheet_track *before = sheet->count > 1 ? track - 1 : NULL;
    if (before && strcmp(before->file, track->file) == 0)
        track->offset = before->offset + (uint64_t)(sector - before->first_index) * before->sector_size;
}

/* Of a .toc, only its first file is needed. */
static void read_sheet_line(void *user, const char *path, char *line)
{
    cue_sheet *sheet = user;
    if (*sheet->file && rtr_path_has_extension(path, "toc"))
        return;
    const char *command = rtr_tracks_take_word(&line);
    if (rtr_tracks_names_file(command))
        snprintf(sheet->file, sizeof sheet->file, "%s", rtr_tracks_take_word(&line));
    else if (strcasecmp(command, "TRACK") == 0 && sheet->count < MOST_TRACKS)
        add_track(sheet, line);
    else if (strcasecmp(command, "INDEX") == 0 && sheet->count)
        add_index(sheet, line);
    else if (strcasecmp(command, "REM") == 0 && strcasecmp(rtr_tracks_take_word(&line), "SESSION") == 0)
        sheet->session = (unsigned)strtoul(line, NULL, 10);
}

static uint64_t bytes_of(const char *path, const cue_sheet *sheet, size_t index)
{
    const sheet_track *track = &sheet->tracks[index];
    if (index + 1 < sheet->count && strcmp(track[1].file, track->file) == 0)
        return track[1].offset - track->offset;
    char *file = rtr_tracks_path(path, track->file);
    uint64_t size = file ? rtr_file_status_of(file).size : 0;
    free(file);
    return size - RTR_MIN(size, track->offset);
}

static const sheet_track *choose_track(const char *path, const cue_sheet *sheet, int choice)
{
    const sheet_track *largest = NULL;
    uint64_t most_bytes = 0;
    for (size_t i = 0; i < sheet->count; i++) {
        const sheet_track *track = &sheet->tracks[i];
        if (track->number == choice || (choice == RTR_TRACK_FIRST_DATA && track->is_data) ||
            (choice == RTR_TRACK_OF_SECOND_SESSION && track->session == 2))
            return track;
        uint64_t bytes = choice == RTR_TRACK_LARGEST_DATA && track->is_data ? bytes_of(path, sheet, i) : 0;
        if (bytes > most_bytes) {
            largest = track;
            most_bytes = bytes;
        }
    }
    return largest;
}

static bool read_file(const rtr_track *track, uint64_t offset, void *bytes, size_t size, rtr_error *error)
{
    if (track->compressed)
        return psp_image_read(track->compressed, offset, bytes, size, error);
    size_t found = size;
    if (!rtr_stream_read_at(track->file, offset, bytes, &found))
        return rtr_fail_errno(error, "%s", track->name);
    return found == size || rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the disc image is cut short", track->name);
}

static uint32_t from_bcd(uint8_t byte)
{
    return (byte >> 4) * 10U + (byte & 0xfU);
}

/* Raw sectors say what they are, whatever the sheet claims. */
static void find_layout(rtr_track *track)
{
    enum { ADDRESS_AT = 12, MODE_AT = 15 };
    static const uint8_t sync[] = {0, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0};
    uint8_t header[MODE_1_HEADER];
    uint64_t offset = track->start + (uint64_t)RTR_ISO_FIRST_DESCRIPTOR * RTR_RAW_SECTOR_SIZE;
    if (!read_file(track, offset, header, sizeof header, &(rtr_error){0}) || memcmp(header, sync, sizeof sync) != 0)
        return;
    const uint8_t *address = header + ADDRESS_AT;
    uint32_t sector = (from_bcd(address[0]) * 60 + from_bcd(address[1])) * SECTORS_A_SECOND + from_bcd(address[2]);
    track->sector_size = RTR_RAW_SECTOR_SIZE;
    track->header_size = header[MODE_AT] == 2 ? MODE_2_HEADER : MODE_1_HEADER;
    track->data_size = RTR_ISO_SECTOR_SIZE;
    track->first_sector = sector - RTR_MIN(sector, LEAD_IN + RTR_ISO_FIRST_DESCRIPTOR);
}

/* Takes the path, which may be NULL after a failed allocation. */
static bool open_image(char *path, rtr_track *track, rtr_error *error)
{
    uint8_t head[MODE_1_HEADER];
    size_t size = sizeof head;
    bool ok = path ? rtr_file_read_head(path, head, &size, error) : rtr_fail_memory(error);
    if (ok && psp_image_is_compressed(head, size)) {
        ok = psp_image_open(path, &track->compressed, error);
    } else if (ok) {
        track->file = rtr_file_open(path, "r");
        ok = track->file || rtr_fail_errno(error, "%s", path);
    }
    if (ok)
        find_layout(track);
    free(path);
    return ok;
}

static bool open_listed(const char *path, const cue_sheet *sheet, int choice, rtr_track *track, rtr_error *error)
{
    if (rtr_path_has_extension(path, "toc"))
        return open_image(rtr_tracks_path(path, sheet->file), track, error);
    const sheet_track *chosen = choose_track(path, sheet, choice);
    if (!chosen || chosen->sector_size < RTR_ISO_SECTOR_SIZE)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "%s lacks the track that identifies the game", path);
    track->sector_size = chosen->sector_size;
    track->start = chosen->offset + (uint64_t)(chosen->start_index - chosen->first_index) * chosen->sector_size;
    track->first_sector = chosen->first_index;
    if (!chosen->is_data)
        track->data_size = RTR_RAW_SECTOR_SIZE;
    else if (chosen->sector_size == HEADLESS_SECTOR_SIZE)
        track->header_size = SUBHEADER;
    else if (chosen->sector_size == RTR_RAW_SECTOR_SIZE)
        track->header_size = MODE_1_HEADER;
    return open_image(rtr_tracks_path(path, chosen->file), track, error);
}

static bool open_sheet(const char *path, int choice, rtr_track *track, rtr_error *error)
{
    cue_sheet *sheet = calloc(1, sizeof *sheet);
    if (!sheet)
        return rtr_fail_memory(error);
    bool ok =
        rtr_tracks_read_sheet(path, read_sheet_line, sheet, error) && open_listed(path, sheet, choice, track, error);
    free(sheet);
    return ok;
}

bool rtr_track_open(const char *path, int choice, rtr_track *track, rtr_error *error)
{
    *track = (rtr_track){.name = path, .sector_size = RTR_ISO_SECTOR_SIZE, .data_size = RTR_ISO_SECTOR_SIZE};
    if (rtr_path_has_extension(path, "cue") || rtr_path_has_extension(path, "toc"))
        return open_sheet(path, choice, track, error);
    return open_image(rtr_path_has_extension(path, "ccd") ? rtr_tracks_clone_path(path, false) : strdup(path), track,
                      error);
}

void rtr_track_close(rtr_track *track)
{
    if (track->file)
        fclose(track->file);
    if (track->compressed)
        psp_image_close(track->compressed);
    *track = (rtr_track){0};
}

bool rtr_track_read(const rtr_track *track, uint64_t offset, void *bytes, size_t size, rtr_error *error)
{
    for (size_t done = 0, part; done < size; done += part) {
        uint64_t sector = (offset + done) / track->data_size;
        uint64_t inside = (offset + done) % track->data_size;
        part = (size_t)RTR_MIN(size - done, track->data_size - inside);
        uint64_t place = track->start + sector * track->sector_size + track->header_size + inside;
        if (!read_file(track, place, (uint8_t *)bytes + done, part, error))
            return false;
    }
    return true;
}

static uint64_t offset_of(const rtr_track *track, const rtr_iso_record *record)
{
    return (uint64_t)(record->sector - track->first_sector) * RTR_ISO_SECTOR_SIZE;
}

/* Replaces the folder's record with that of its entry. Leaves it without a name when there is none. */
static bool enter(const rtr_track *track, const char *name, size_t length, rtr_iso_record *record, rtr_error *error)
{
    rtr_iso_record folder = *record;
    for (uint64_t done = 0; done < folder.size; done += RTR_ISO_SECTOR_SIZE) {
        uint8_t sector[RTR_ISO_SECTOR_SIZE];
        if (!rtr_track_read(track, offset_of(track, &folder) + done, sector, sizeof sector, error))
            return false;
        for (size_t offset = 0; rtr_iso_next(sector, &offset, record) == RTR_ISO_RECORD;)
            if (strlen(record->name) == length && strncasecmp(record->name, name, length) == 0)
                return true;
    }
    *record = (rtr_iso_record){0};
    return true;
}

bool rtr_track_find(const rtr_track *track, const char *name, uint64_t *offset, uint32_t *size, rtr_error *error)
{
    uint8_t descriptor[RTR_ISO_SECTOR_SIZE];
    rtr_iso_record record;
    if (!rtr_track_read(track, RTR_ISO_FIRST_DESCRIPTOR * sizeof descriptor, descriptor, sizeof descriptor, error))
        return false;
    if (rtr_iso_root(descriptor, &record) != RTR_ISO_RECORD)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "%s has no ISO 9660 file system", track->name);
    for (const char *rest = name; *rest; rest += strspn(rest, "\\")) {
        size_t length = strcspn(rest, "\\");
        if (!enter(track, rest, length, &record, error))
            return false;
        rest += length;
    }
    *offset = offset_of(track, &record);
    *size = record.size;
    return *record.name || rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s has no file %s", track->name, name);
}
