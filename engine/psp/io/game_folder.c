#include "engine/psp/io/game_folder.h"

#include "engine/psp/io/host.h"
#include "trace/base/file.h"

#include <stdio.h>

#define GAMES "/PSP/GAME/"

static bool is_installable(psp_machine *psp)
{
    return psp->revision >= PSP_REVISION_2 && rtr_path_has_extension(psp_host_program(psp), "pbp");
}

/* A program that knows the PSP Go's own drive by its bare name looks at which drive it is on, and host0: confuses it.
 * Any other stays there, and so runs as it did on the first revision. */
static bool tells_drives_apart(const rtr_buffer *executable)
{
    static const char drive[] = "ef0:";
    return executable->size && memmem(executable->data, executable->size, drive, sizeof drive);
}

void psp_choose_program_path(psp_machine *psp, psp_boot *boot)
{
    const char *program = psp_host_program(psp);
    if (is_installable(psp) && tells_drives_apart(&boot->executable))
        snprintf(boot->path, sizeof boot->path, "%s:" GAMES "RETRACE%s", psp_stick_device.name, strrchr(program, '/'));
    else
        snprintf(boot->path, sizeof boot->path, "%s:%s", psp_host_device.name, program);
}

uint32_t psp_follow_game_folder(psp_machine *psp, psp_path *path)
{
    size_t length = strlen(GAMES);
    if (path->device != &psp_stick_device || strncasecmp(path->text, GAMES, length) != 0 || !is_installable(psp))
        return 0;
    length += strcspn(path->text + length, "/");
    psp_path given = *path;
    psp_path folder = *path;
    folder.text[length] = '\0';
    if (!psp_file_stat(psp, &folder, &(psp_file_info){0}))
        return 0;
    const char *program = psp_host_program(psp);
    folder.device = &psp_host_device;
    snprintf(folder.text, sizeof folder.text, "%.*s", (int)(strrchr(program, '/') - program), program);
    return psp_path_join(&folder, given.text + length, path);
}
