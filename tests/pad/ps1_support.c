#include "tests/pad/ps1_support.h"

#include "engine/libretro/psx_disc.h"
#include "tests/pad/ps1/menu.h"
#include "trace/base/file.h"

#include <cdio/iso9660.h>
#include <cdio/util.h>
#include <glob.h>
#include <stdlib.h>

enum { LICENCE_SECTOR = 4, LEAD_IN = 150, DATA_SUBMODE = 8 };

const char *ps1_guest(const char *name)
{
    glob_t cores;
    bool has_core = glob("/usr/{lib,lib/*,lib64}/libretro/mednafen_psx_libretro.so", GLOB_BRACE, NULL, &cores) == 0;
    globfree(&cores);
    if (!has_core)
        cr_skip_test("needs the libretro core mednafen_psx");
    if (!rtr_file_exists(build_path("tests/pad/ps1/menu.exe")))
        cr_skip_test("needs mipsel-linux-gnu-gcc, to build the PS1 guests");
    /* The core leaks, and is unloaded by the time a suppression could name it. */
    setenv("LSAN_OPTIONS", "detect_leaks=0", true);
    return build_path(test_format("tests/pad/ps1/%s", name));
}

/* Mode 2, form 1. The correction codes are left out, since the core looks at them only when the EDC is wrong. */
static void put_sector(rtr_buffer *image, unsigned number, const uint8_t *data)
{
    unsigned time = number + LEAD_IN;
    rtr_buffer_put(image, CDIO_SECTOR_SYNC_HEADER, CDIO_CD_SYNC_SIZE);
    uint8_t header[] = {cdio_to_bcd8((uint8_t)(time / CDIO_CD_FRAMES_PER_MIN)),
                        cdio_to_bcd8((uint8_t)(time / CDIO_CD_FRAMES_PER_SEC % CDIO_CD_SECS_PER_MIN)),
                        cdio_to_bcd8((uint8_t)(time % CDIO_CD_FRAMES_PER_SEC)), 2};
    rtr_buffer_put(image, header, sizeof header);
    size_t checked_from = image->size;
    rtr_buffer_put(image, (uint8_t[]){0, 0, DATA_SUBMODE, 0, 0, 0, DATA_SUBMODE, 0}, CDIO_CD_SUBHEADER_SIZE);
    rtr_buffer_put(image, data, ISO_BLOCKSIZE);
    rtr_buffer_put_le(image, rtr_psx_disc_edc(image->data + checked_from, image->size - checked_from),
                      CDIO_CD_EDC_SIZE);
    rtr_buffer_put(image, (uint8_t[CDIO_CD_ECC_SIZE]){0}, CDIO_CD_ECC_SIZE);
}

const char *make_disc(const char *name, disc_desc desc)
{
    uint8_t(*sectors)[ISO_BLOCKSIZE] = calloc(DISC_SECTORS, ISO_BLOCKSIZE);
    cr_assert(sectors);
    const time_t when = 0;
    uint8_t *root = sectors[DISC_ROOT_SECTOR];
    iso9660_dir_init_new(root, DISC_ROOT_SECTOR, ISO_BLOCKSIZE, DISC_ROOT_SECTOR, ISO_BLOCKSIZE, &when);
    iso9660_set_pvd(sectors[ISO_PVD_SECTOR], "MENU", "", "", "PLAYSTATION", DISC_SECTORS, root, 0, 0, 0, &when);
    iso9660_set_evd(sectors[ISO_EVD_SECTOR]);
    if (desc.configuration) {
        iso9660_dir_add_entry_su(root, "SYSTEM.CNF;1", DISC_CONFIGURATION_SECTOR, (uint32_t)strlen(desc.configuration),
                                 0, NULL, 0, &when);
        snprintf((char *)sectors[DISC_CONFIGURATION_SECTOR], ISO_BLOCKSIZE, "%s", desc.configuration);
    }
    snprintf((char *)sectors[LICENCE_SECTOR], ISO_BLOCKSIZE, "%s", desc.licence ? desc.licence : "");
    if (desc.program) {
        size_t size;
        const char *program = file_contents(desc.program, &size);
        memcpy(sectors + MENU_DISC_SECTOR, program, size);
    }

    rtr_buffer image = {0};
    for (unsigned number = 0; number < DISC_SECTORS; number++)
        put_sector(&image, number, sectors[number]);
    scratch_file(test_format("%s.bin", name), image.data, image.size);
    rtr_buffer_free(&image);
    free(sectors);
    return scratch_text(
        test_format("%s.cue", name),
        test_format("FILE \"%s.bin\" BINARY\r\n  TRACK 01 MODE2/2352\r\n    INDEX 01 00:00:00\r\n", name));
}
