/* Which file of an archive is the game. It goes by names, so that nothing need be unpacked to tell. */
#include "engine/consoles.h"
#include "replay/archives/members.h"
#include "trace/base/file.h"

#include <string.h>

enum { NAMES_SHOWN = 6 };

/* The best in the archive is the game. So a playlist beats its cue sheets, and those beat their tracks. */
typedef enum rank { JUNK, UNKNOWN, COMMON, GAME, OTHER_SHEET, CUE_SHEET, PLAYLIST } rank;

static bool has_any_extension(const char *name, const char *const *extensions)
{
    while (*extensions && !rtr_path_has_extension(name, *extensions))
        extensions++;
    return *extensions != NULL;
}

static rank rank_of(const rtr_member *member)
{
    /* Some of these are games only on a home computer, and otherwise tools or data that came along. */
    static const char *const common[] = {"bin", "rom", "iso", "cso", "elf", "prx", "6502", "exe",
                                         "com", "bat", "hex", "dsk", "tap", "prg", NULL};
    const char *name = member->name;
    if (*rtr_path_name(name) == '.' || strncmp(name, "__MACOSX/", strlen("__MACOSX/")) == 0 || member->is_text)
        return JUNK;
    if (rtr_path_has_extension(name, "m3u"))
        return PLAYLIST;
    if (rtr_path_has_extension(name, "cue"))
        return CUE_SHEET;
    if (has_any_extension(name, (const char *const[]){"ccd", "toc", NULL}))
        return OTHER_SHEET;
    if (has_any_extension(name, common))
        return COMMON;
    return rtr_console_of_extension(name) ? GAME : UNKNOWN;
}

/* Those with the name, or else of the rank. */
static bool is_candidate(const rtr_member *member, const char *name, rank best)
{
    return name ? strcmp(rtr_path_name(member->name), name) == 0 : rank_of(member) == best;
}

static void refuse_several(const rtr_members *members, const char *name, rank best, size_t count, rtr_error *error)
{
    rtr_buffer list = {0};
    size_t shown = 0;
    for (size_t i = 0; i < members->count && shown < NAMES_SHOWN; i++)
        if (is_candidate(&members->items[i], name, best))
            rtr_buffer_printf(&list, "%s'%s'", shown++ ? ", " : "", members->items[i].name);
    if (rtr_buffer_check(&list, error))
        rtr_fail(error, RTR_ERROR_INVALID,
                 "it holds %zu files that could be the game; put # and one's name after the archive's: %s%s", count,
                 (const char *)list.data, count > shown ? " and more" : "");
    rtr_buffer_free(&list);
}

const rtr_member *rtr_members_choose(const rtr_members *members, const char *name, rtr_error *error)
{
    rank best = UNKNOWN;
    for (size_t i = 0; i < members->count; i++) {
        if (name && strcmp(members->items[i].name, name) == 0)
            return &members->items[i];
        best = RTR_MAX(best, rank_of(&members->items[i]));
    }
    const rtr_member *chosen = NULL;
    size_t count = 0;
    for (size_t i = 0; i < members->count; i++) {
        if (is_candidate(&members->items[i], name, best)) {
            chosen = &members->items[i];
            count++;
        }
    }
    if (count == 1)
        return chosen;
    if (count)
        refuse_several(members, name, best, count, error);
    else if (name)
        rtr_fail(error, RTR_ERROR_NOT_FOUND, "it holds no file '%s'", name);
    else
        rtr_fail(error, RTR_ERROR_NOT_FOUND, "it holds no game");
    return NULL;
}

bool rtr_member_needs_others(const rtr_member *member)
{
    const rtr_console *console = rtr_console_of_extension(member->name);
    return !console || !(console->traits & RTR_CONSOLE_CARTRIDGE);
}
