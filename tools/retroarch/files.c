#include "tools/retroarch/files.h"

#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/base/os/clock.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Leaves room for the time and for the files that go with a recording in progress. */
enum { MAX_STEM = 180 };

static bool holds_game(const char *path, const struct retro_game_info *game)
{
    rtr_buffer file = {0};
    bool same = rtr_file_read(path, game->size, &file, &(rtr_error){0}) && file.size == game->size &&
                memcmp(file.data, game->data, game->size) == 0;
    rtr_buffer_free(&file);
    return same;
}

/* RetroArch writes a member of an archive as game.zip#game.nes. */
static const char *name_game(const char *path)
{
    const char *name = rtr_path_name(path);
    const char *member = rtr_file_exists(path) ? NULL : strchr(name, '#');
    return member ? member + 1 : name;
}

static char *keep_copy(const struct retro_game_info *game, const char *traces, rtr_error *error)
{
    char *folder = rtr_format("%s/content/%016" PRIx64, traces, rtr_hash(game->data, game->size));
    char *path = folder ? rtr_format("%s/%s", folder, name_game(game->path)) : NULL;
    bool ok = path ? rtr_folder_make(folder, error) : rtr_fail_memory(error);
    if (ok && !holds_game(path, game))
        ok = rtr_file_write(path, RTR_REPLACE_NOTHING, game->data, game->size, error);
    free(folder);
    if (ok)
        return path;
    free(path);
    return NULL;
}

char *wrapper_content_path(const struct retro_game_info *game, const char *traces, rtr_error *error)
{
    if (!game || !game->path) {
        rtr_fail(error, RTR_ERROR_UNSUPPORTED, "a core can be recorded only with a game's file");
        return NULL;
    }
    if (game->data && game->size && !holds_game(game->path, game))
        return keep_copy(game, traces, error);
    char *path = strdup(game->path);
    if (!path)
        rtr_fail_memory(error);
    return path;
}

static int stem_length(const char *name)
{
    const char *dot = strrchr(name, '.');
    size_t length = RTR_MIN(dot ? (size_t)(dot - name) : strlen(name), (size_t)MAX_STEM);
    while (length && (name[length] & 0xc0) == 0x80) /* not in the middle of a character */
        length--;
    return (int)length;
}

char *wrapper_trace_path(const char *content, const char *traces, rtr_error *error)
{
    if (!rtr_folder_make(traces, error))
        return NULL;
    char moment[sizeof "20001231-235959"] = "";
    struct tm date;
    rtr_local_date(&date);
    strftime(moment, sizeof moment, "%Y%m%d-%H%M%S", &date);
    const char *name = rtr_path_name(content);
    char *path = rtr_format("%s/%.*s-%s.rtr", traces, stem_length(name), name, moment);
    for (unsigned copy = 2; path && rtr_file_exists(path); copy++) {
        free(path);
        path = rtr_format("%s/%.*s-%s-%u.rtr", traces, stem_length(name), name, moment, copy);
    }
    if (!path)
        rtr_fail_memory(error);
    return path;
}
