#include "engine/tracks.h"

#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { MAX_SHEET = 1 << 20 };

typedef struct lister {
    rtr_words *files;
    rtr_warnings warnings;
    bool out_of_memory;
} lister;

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

static void warn_unread(rtr_warnings warnings, const char *path)
{
    rtr_warn(warnings, "%s cannot be read, so a change to it would go unnoticed", path);
}

/* It takes the path. */
static void list_file(lister *self, char *path)
{
    self->out_of_memory |= !rtr_words_add(self->files, path, &(rtr_error){0});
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

static void read_sheet(lister *self, const char *sheet, rtr_sheet_reader *read_line)
{
    if (!rtr_tracks_read_sheet(sheet, read_line, self, &(rtr_error){0}))
        warn_unread(self->warnings, sheet);
}

static void list_track(void *self, const char *sheet, char *line)
{
    if (rtr_tracks_names_file(rtr_tracks_take_word(&line)))
        list_file(self, rtr_tracks_path(sheet, rtr_tracks_take_word(&line)));
}

/* False for a file that is no sheet. */
static bool list_disc(lister *self, const char *path)
{
    if (rtr_path_has_extension(path, "cue") || rtr_path_has_extension(path, "toc")) {
        read_sheet(self, path, list_track);
        return true;
    }
    if (!rtr_path_has_extension(path, "ccd"))
        return false;
    list_file(self, rtr_tracks_clone_path(path, false));
    list_file(self, rtr_tracks_clone_path(path, true));
    return true;
}

static void list_entry(void *self, const char *playlist, char *line)
{
    const char *name = rtr_text_trim(line);
    if (!*name || *name == '#')
        return;
    char *path = rtr_tracks_path(playlist, name);
    if (path && list_disc(self, path))
        free(path);
    else
        list_file(self, path);
}

bool rtr_tracks_list(const char *content, rtr_warnings warnings, rtr_words *files, rtr_error *error)
{
    lister self = {.files = files, .warnings = warnings};
    if (rtr_path_has_extension(content, "m3u"))
        read_sheet(&self, content, list_entry);
    else
        list_disc(&self, content);
    return !self.out_of_memory || rtr_fail_memory(error);
}

/* Not SHA-256, which would take seconds for a full disc. */
static uint64_t hash_file(uint64_t hash, const char *path, rtr_warnings warnings)
{
    bool has_end = rtr_file_status_of(path).kind == RTR_FILE_REGULAR;
    FILE *file = has_end ? rtr_file_open(path, "r") : NULL;
    uint8_t block[1 << 16];
    for (size_t size; file && (size = fread(block, 1, sizeof block, file));)
        hash = rtr_hash_more(hash, block, size);
    if (!file || ferror(file))
        warn_unread(warnings, path);
    if (file)
        fclose(file);
    return hash;
}

uint64_t rtr_tracks_hash(const char *content, rtr_warnings warnings)
{
    rtr_words files = {0};
    if (!rtr_tracks_list(content, warnings, &files, &(rtr_error){0}))
        warn_unread(warnings, "a track");
    uint64_t hash = 0;
    for (size_t i = 0; i < files.count; i++)
        hash = hash_file(hash, files.items[i], warnings);
    rtr_words_free(&files);
    return hash;
}

void rtr_tracks_identify_build(uint64_t tracks_hash, char hash[RTR_SHA256_TEXT])
{
    enum { DIGITS = 2 * sizeof tracks_hash, PADDING = RTR_SHA256_TEXT - 1 - DIGITS };
    if (tracks_hash)
        snprintf(hash, RTR_SHA256_TEXT, "%0*" PRIx64 "%0*d", DIGITS, tracks_hash, PADDING, 0);
}
