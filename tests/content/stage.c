#include "tests/content/stage.h"

#include "trace/base/file.h"

#include <stdlib.h>

void prepare_stage(const char *words, const char *script)
{
    setenv("RETRACE_CORE_PATH", build_path("tests/content"), 1);
    scratch_text("game.stage", words);
    scratch_text("run.pad", script);
}

run_result record_stage(const char *words, const char *script)
{
    prepare_stage(words, script);
    return retrace_gives(0, "record", "game.stage", "--core", "stage", "--script", "run.pad", "-o", "run.rtr",
                         "--force");
}

const char *prepare_rom(const char *name)
{
    const char *built = build_path(test_format("tests/replay/roms/%s", name));
    if (!rtr_file_exists(built) || !rtr_file_exists("/usr/lib/" RTR_MULTIARCH "/libretro/nestopia_libretro.so"))
        cr_skip_test("needs cc65 and libretro-nestopia");
    size_t size;
    const char *bytes = file_contents(built, &size);
    return scratch_file("game.nes", bytes, size);
}
