/* Which core runs some content, and whether it reads that kind of file. */
#include "engine/consoles.h"
#include "engine/libretro/core.h"
#include "engine/tracks.h"

#include <string.h>

/* It reads both kinds of packed disc, which Debian's build of the default does not. */
#define PACKED_PS1_CORE "pcsx_rearmed"

static bool lists_extension(const rtr_core *core, const char *path)
{
    const char *dot = strrchr(rtr_path_name(path), '.');
    const char *list = core->info.valid_extensions;
    for (size_t length; dot && list && *list; list += length + (list[length] != 0)) {
        length = strcspn(list, "|");
        if (length == strlen(dot + 1) && strncasecmp(list, dot + 1, length) == 0)
            return true;
    }
    return false;
}

bool rtr_core_reads(const char *name_or_path, const char *content)
{
    rtr_core core;
    bool reads = rtr_core_open(name_or_path, &core, &(rtr_error){0}) && lists_extension(&core, content);
    rtr_core_close(&core);
    return reads;
}

/* Cores take many a file that they do not list, but never these. */
static const char *unread_format(const rtr_core *core, const char *path)
{
    if (!core->info.valid_extensions || lists_extension(core, path))
        return NULL;
    if (rtr_path_has_extension(path, "chd"))
        return "CHD";
    return rtr_path_has_extension(path, "pbp") ? "PBP" : NULL;
}

static bool check_formats(const rtr_core *core, const char *content, rtr_error *error)
{
    const char *format = unread_format(core, content);
    rtr_words tracks = {0};
    bool listed = rtr_tracks_list(content, (rtr_warnings){0}, &tracks, error);
    for (size_t i = 0; !format && i < tracks.count; i++)
        format = unread_format(core, tracks.items[i]);
    rtr_words_free(&tracks);
    if (!format)
        return listed;
    return rtr_fail(error, RTR_ERROR_NO_CORE,
                    "%s: the core %s reads no %s discs, only %s; for the PS1, " PACKED_PS1_CORE
                    " and current builds of Beetle PSX are cores that do",
                    content, core->name, format, core->info.valid_extensions);
}

bool rtr_core_choose(const rtr_machine_desc *desc, rtr_core *core, rtr_error *error)
{
    if (desc->core)
        return rtr_core_open(desc->core, core, error) && check_formats(core, desc->content, error);
    const rtr_console *console = rtr_console_find(desc->content, NULL, NULL);
    if (!console)
        return rtr_fail(error, RTR_ERROR_NO_CORE, "%s: no core is the default for this kind of file", desc->content);
    if (!rtr_core_open_exact(console->default_core, core, error))
        return false;
    if (check_formats(core, desc->content, error))
        return true;
    rtr_core_close(core);
    return strcmp(console->name, "ps1") == 0 && rtr_core_open_exact(PACKED_PS1_CORE, core, &(rtr_error){0});
}
