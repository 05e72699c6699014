/* The files that a PS1 core is given. */
#include "engine/libretro/psx_console.h"
#include "engine/libretro/psx_content.h"
#include "engine/libretro/psx_copies.h"

#include <stdlib.h>
#include <string.h>

#define UNREADABLE \
    "the core's drive will not read this disc: it has no licence text, and its program no serial such as SLUS_000.00"

/* More than fits in RAM, as some cores take an EXE with other data after its text. */
enum { MOST_EXE_SIZE = 64 << 20 };

static bool use_copy(rtr_host *host, char *path)
{
    if (!path)
        return false;
    free(host->content_path);
    host->content_path = path;
    return true;
}

static bool read_exe(rtr_psx *psx, const char *path, rtr_error *error)
{
    return rtr_file_read(path, MOST_EXE_SIZE, &psx->exe, error);
}

/* The core's loader takes a stack pointer of 0 at its word, where a BIOS keeps the one it has. */
static bool prepare_exe(rtr_host *host, const char *path, rtr_error *error)
{
    rtr_psx *psx = host->hook_data;
    if (!read_exe(psx, path, error))
        return false;
    uint8_t *header = psx->exe.data;
    if (!psx->assists || psx->exe.size < RTR_PSX_EXE_HEADER_SIZE || rtr_load_le(header + RTR_PSX_EXE_STACK, PSX_WORD))
        return true;
    psx_store_word(header + RTR_PSX_EXE_STACK, RTR_PSX_USUAL_STACK);
    psx_store_word(header + RTR_PSX_EXE_STACK_OFFSET, 0);
    return use_copy(host, rtr_psx_copy_exe(&psx->exe, host->save_folder, error));
}

/* The free SDKs may not hand out Sony's licence text, so their discs have none. */
static bool prepare_unreadable_disc(rtr_host *host, const rtr_machine_desc *desc, const char *image, rtr_error *error)
{
    const rtr_psx *psx = host->hook_data;
    if (!psx->assists) {
        rtr_warn(desc->warnings, "%s: " UNREADABLE, image);
        return true;
    }
    if (!rtr_path_has_extension(desc->content, "cue"))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: " UNREADABLE "; give it either, or its own .cue file",
                        image);
    rtr_warn(desc->warnings, "%s: " UNREADABLE "; a copy with such a text runs in its place", image);
    return use_copy(host, rtr_psx_copy_disc(desc->content, host->save_folder, error));
}

/* The core opens its BIOS by the region's name alone. */
static bool prepare_bios(rtr_host *host, const char *path, rtr_error *error)
{
    rtr_psx *psx = host->hook_data;
    uint64_t size;
    if (!rtr_file_sha256(path, psx->bios_hash, &size, error) || !rtr_file_read(path, PSX_ROM_SIZE, &psx->rom, error))
        return false;
    if (strcmp(rtr_path_name(path), RTR_PSX_OPENBIOS_NAME) != 0)
        return true;
    free(host->system_folder);
    host->system_folder = NULL;
    return rtr_psx_copy_bios(&psx->rom, host->save_folder, error);
}

static bool prepare_for_mednafen(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error)
{
    rtr_psx_content content;
    char *bios = NULL;
    bool ok = rtr_psx_check_content(desc->content, &content, error) &&
              rtr_psx_check_bios(desc->system_dir, content.region, &bios, error) && prepare_bios(host, bios, error);
    free(bios);
    if (!ok)
        return false;
    if (*content.unreadable_image)
        return prepare_unreadable_disc(host, desc, content.unreadable_image, error);
    return !content.is_exe || prepare_exe(host, desc->content, error);
}

/* It takes any other name for a disc's. */
static bool name_exe_for_rearmed(rtr_host *host, const char *path, rtr_error *error)
{
    rtr_psx *psx = host->hook_data;
    if (!read_exe(psx, path, error))
        return false;
    if (rtr_path_has_extension(host->content_path, "exe"))
        return true;
    return use_copy(host, rtr_psx_copy_exe(&psx->exe, host->save_folder, error));
}

bool rtr_psx_prepare_files(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error)
{
    const rtr_psx *psx = host->hook_data;
    if (psx->core == RTR_PSX_MEDNAFEN)
        return prepare_for_mednafen(host, desc, error);
    if (!rtr_psx_is_exe(desc->content))
        return true;
    if (psx->core == RTR_PSX_REARMED)
        return name_exe_for_rearmed(host, desc->content, error);
    return psx->core != RTR_PSX_BEETLE || prepare_exe(host, desc->content, error);
}
