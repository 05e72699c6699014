/* Finding our ROMs, and the cores that run them. */
#ifndef RTR_TESTS_REPLAY_ROMS_ROMS_H
#define RTR_TESTS_REPLAY_ROMS_ROMS_H

#include "tests/support/support.h"
#include "trace/base/file.h"

#include <glob.h>

static inline void need_core(const char *name)
{
    glob_t found;
    bool exists =
        glob(test_format("/usr/{lib,lib/*,lib64}/libretro/%s*_libretro.so", name), GLOB_BRACE, NULL, &found) == 0;
    globfree(&found);
    if (!exists)
        cr_skip_test("needs the libretro core %s", name);
}

/* Such as "pad.nes". Skips the test without the ROM or the core. */
static inline const char *test_rom(const char *name, const char *core)
{
    need_core(core);
    const char *path = build_path(test_format("tests/replay/roms/%s", name));
    if (!rtr_file_exists(path))
        cr_skip_test("needs ca65 and ld65, to build the test ROMs");
    return path;
}

#endif
