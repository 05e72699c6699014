#include "replay/game_hash/game_hash.h"

#include "engine/tracks.h"
#include "replay/archives/unpack.h"
#include "replay/content.h"
#include "replay/game_hash/rules.h"
#include "trace/base/file.h"
#include "trace/base/text.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Any other console's games are hashed whole. */
static const struct {
    const char *console;
    rtr_hash_rule *rule;
} rules[] = {
    {"nes", rtr_hash_nes},
    {"fds", rtr_hash_nes},
    {"snes", rtr_hash_snes},
    {"n64", rtr_hash_n64},
    {"nds", rtr_hash_ds},
    {"dsi", rtr_hash_ds},
    {"pce", rtr_hash_pc_engine},
    {"7800", rtr_hash_7800},
    {"lynx", rtr_hash_lynx},
    {"scv", rtr_hash_cassette_vision},
    {"arduboy", rtr_hash_intel_hex},
    {"dos", rtr_hash_dos},
    {"ps1", rtr_hash_playstation},
    {"psp", rtr_hash_psp},
    {"segacd", rtr_hash_sega_disc},
    {"saturn", rtr_hash_sega_disc},
    {"pcecd", rtr_hash_pc_engine_disc},
    {"pcfx", rtr_hash_pc_fx},
    {"neogeocd", rtr_hash_neo_geo_disc},
    {"3do", rtr_hash_3do},
    {"jaguarcd", rtr_hash_jaguar_disc},
};

static bool hash_file(const char *console, const char *path, MD5_CTX *md5, rtr_error *error)
{
    static const char *const packed[] = {"chd", "7z", "zip", "gz", "cdi", "mds", "m3u"};
    for (size_t i = 0; strcmp(console, "dos") != 0 && i < RTR_COUNT(packed); i++)
        if (rtr_path_has_extension(path, packed[i]))
            return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: retrace cannot hash what is inside a .%s file", path,
                            packed[i]);
    for (size_t i = 0; i < RTR_COUNT(rules); i++)
        if (strcmp(rules[i].console, console) == 0)
            return rules[i].rule(path, md5, error);
    return rtr_hash_whole(path, md5, error);
}

static void take_first_disc(void *user, const char *playlist, char *line)
{
    char **first = user;
    const char *name = rtr_text_trim(line);
    if (!*first && *name && *name != '#')
        *first = rtr_tracks_path(playlist, name);
}

/* A playlist stands for its first disc. */
static bool hash_playlist(const char *console, const char *path, MD5_CTX *md5, rtr_error *error)
{
    char *first = NULL;
    if (!rtr_tracks_read_sheet(path, take_first_disc, (void *)&first, error))
        return false;
    if (!first)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: the playlist names no disc", path);
    bool ok = hash_file(console, first, md5, error);
    free(first);
    return ok;
}

bool rtr_game_hash(const rtr_console_map *console, const char *path, char hash[RTR_GAME_HASH_TEXT], rtr_error *error)
{
    if (!console || !console->achievements_id)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s is for no console that RetroAchievements has", path);
    MD5_CTX md5;
    MD5Init(&md5);
    if (!(rtr_path_has_extension(path, "m3u") ? hash_playlist : hash_file)(console->name, path, &md5, error))
        return false;
    MD5End(&md5, hash);
    return true;
}

/* Two builds of a disc have the same cue sheet, so finding that says nothing of the tracks. */
static bool check_tracks(const rtr_trace *trace, const char *path, rtr_error *error)
{
    uint64_t tracks = rtr_tracks_hash(path, (rtr_warnings){0});
    if (!tracks)
        return true;
    const char *recorded = rtr_trace_property(trace, RTR_KEY_MEDIA_PREFIX "disc");
    if (!recorded)
        return rtr_fail(error, RTR_ERROR_UNRECORDED, "the trace does not say which tracks %s named", path);
    char found[2 * sizeof tracks + 1];
    snprintf(found, sizeof found, "%016" PRIx64, tracks);
    return strcmp(found, recorded) == 0 ||
           rtr_fail(error, RTR_ERROR_NO_CONTENT, "the tracks of %s are not those that were recorded", path);
}

bool rtr_trace_has_game(const rtr_trace *trace)
{
    const char *name = rtr_trace_console(trace);
    const rtr_console_map *console = name ? rtr_console_map_find(name) : NULL;
    return console && console->achievements_id && rtr_trace_property(trace, RTR_KEY_CONTENT_HASH);
}

bool rtr_game_hash_of_trace(const rtr_trace *trace, char hash[RTR_GAME_HASH_TEXT], rtr_error *error)
{
    const char *recorded = rtr_trace_property(trace, RTR_KEY_GAME_HASH);
    if (recorded) {
        snprintf(hash, RTR_GAME_HASH_TEXT, "%s", recorded);
        return true;
    }
    if (!rtr_trace_has_game(trace))
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "the trace names no game of a console that RetroAchievements has");
    const rtr_console_map *console = rtr_console_map_find(rtr_trace_console(trace));
    char *path = NULL;
    rtr_unpacked content = {0};
    bool ok = rtr_content_find(trace, &path, error) && rtr_content_unpack(path, NULL, &content, error) &&
              check_tracks(trace, content.path, error) && rtr_game_hash(console, content.path, hash, error);
    rtr_unpacked_free(&content);
    free(path);
    return ok;
}
