#include "engine/tracks.h"

#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { MAX_SHEET = 1 << 20 };

typedef struct hasher {
    uint64_t hash;
    rtr_warnings warnings;
} hasher;

char *rtr_tracks_path(const char *sheet, const char *name)
{
    if (rtr_path_is_absolute(name))
        return strdup(name);
    char *folder = rtr_path_folder(sheet);
    char *joined = folder ? rtr_format("%s/%s", folder, name) : NULL;
    free(folder);
    return joined;
}

char *rtr_tracks_clone_path(const char *sheet, bool subchannels)
{
    static const char *const extensions[2][2] = {{"img", "IMG"}, {"sub", "SUB"}};
    int stem = (int)(strlen(sheet) - strlen("ccd"));
    bool capitals = isupper((unsigned char)sheet[stem]);
    return rtr_format("%.*s%s", stem, sheet, extensions[subchannels][capitals]);
}

const char *rtr_tracks_take_word(char **text)
{
    char *word = *text + strspn(*text, " \t");
    bool quoted = *word == '"';
    word += quoted;
    char *end = word + strcspn(word, quoted ? "\"" : " \t");
    *text = end + (*end != 0);
    *end = 0;
    return word;
}

bool rtr_tracks_names_file(const char *command)
{
    return strcasecmp(command, "FILE") == 0 || strcasecmp(command, "AUDIOFILE") == 0 ||
           strcasecmp(command, "DATAFILE") == 0;
}

static void warn_unread(const hasher *self, const char *path)
{
    rtr_warn(self->warnings, "%s cannot be read, so a change to it would go unnoticed", path ? path : "a track");
}

/* Not SHA-256, which would take seconds for a full disc. It frees the path. */
static void hash_file(hasher *self, char *path)
{
    bool has_end = path && rtr_file_status_of(path).kind == RTR_FILE_REGULAR;
    FILE *file = has_end ? rtr_file_open(path, "r") : NULL;
    uint8_t block[1 << 16];
    for (size_t size; file && (size = fread(block, 1, sizeof block, file));)
        self->hash = rtr_hash_more(self->hash, block, size);
    if (!file || ferror(file))
        warn_unread(self, path);
    if (file)
        fclose(file);
    free(path);
}

bool rtr_tracks_read_sheet(const char *sheet, rtr_sheet_reader *read_line, void *user, rtr_error *error)
{
    rtr_buffer text = {0};
    bool ok = rtr_file_read(sheet, MAX_SHEET, &text, error);
    char *rest = ok ? (char *)text.data : NULL;
    if (rest && strncmp(rest, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        rest += strlen(BYTE_ORDER_MARK);
    while (rest)
        read_line(user, sheet, strsep(&rest, "\r\n"));
    rtr_buffer_free(&text);
    return ok;
}

static void read_sheet(hasher *self, const char *sheet, rtr_sheet_reader *read_line)
{
    if (!rtr_tracks_read_sheet(sheet, read_line, self, &(rtr_error){0}))
        warn_unread(self, sheet);
}

static void hash_track(void *self, const char *sheet, char *line)
{
    if (rtr_tracks_names_file(rtr_tracks_take_word(&line)))
        hash_file(self, rtr_tracks_path(sheet, rtr_tracks_take_word(&line)));
}

/* False for a file that is no sheet. */
static bool hash_disc(hasher *self, const char *path)
{
    if (rtr_path_has_extension(path, "cue") || rtr_path_has_extension(path, "toc")) {
        read_sheet(self, path, hash_track);
        return true;
    }
    if (!rtr_path_has_extension(path, "ccd"))
        return false;
    hash_file(self, rtr_tracks_clone_path(path, false));
    hash_file(self, rtr_tracks_clone_path(path, true));
    return true;
}

static void hash_entry(void *self, const char *playlist, char *line)
{
    const char *name = rtr_text_trim(line);
    if (!*name || *name == '#')
        return;
    char *path = rtr_tracks_path(playlist, name);
    if (path && hash_disc(self, path))
        free(path);
    else
        hash_file(self, path);
}

uint64_t rtr_tracks_hash(const char *content, rtr_warnings warnings)
{
    hasher self = {.warnings = warnings};
    if (rtr_path_has_extension(content, "m3u"))
        read_sheet(&self, content, hash_entry);
    else
        hash_disc(&self, content);
    return self.hash;
}
