#include "tests/debug/games.h"

#include "tests/replay/roms/roms.h"

#include <stdlib.h>

void need_mgba_headers(void)
{
    if (!rtr_file_exists(build_path("engine/libretro/mgba_debug/release.h")))
        cr_skip_test("needs the headers of libmgba 0.10");
}

const char *overrun_game(const char *name)
{
    const char *path = build_path(test_format("tests/debug/overrun/%s", name));
    if (rtr_path_has_extension(name, "gba")) {
        need_core("mgba");
        need_mgba_headers();
    }
    if (!rtr_file_exists(path))
        cr_skip_test("needs the cross compiler that builds %s", name);
    return path;
}

const char *record_overrun(const char *name, unsigned idle_frames)
{
    const char *script = test_format("wait %u\nhold CROSS 2\nwait 2\n", idle_frames);
    for (int press = 0; press < 9; press++)
        script = test_format("%shold CIRCLE 2\nwait 2\n", script);
    const char *trace = test_format("%s.rtr", name);
    retrace_gives(0, "record", overrun_game(name), "--script",
                  scratch_text("run.pad", test_format("%swait 20\n", script)), "-o", trace);
    return trace;
}

const char *record_6502(const char *name, const uint8_t *program, size_t size, const char *script)
{
    const char *trace = test_format("%s.rtr", name);
    retrace_gives(0, "record", scratch_file(test_format("%s.6502", name), program, size), "--script",
                  scratch_text("run.pad", script), "-o", trace);
    return trace;
}

const char *json_text(const json_t *value)
{
    char *dumped = json_dumps(value, JSON_ENCODE_ANY);
    const char *text = test_format("%s", dumped);
    free(dumped);
    return text;
}

json_t *member(json_t *root, const char *path)
{
    json_t *at = root;
    char *rest = (char *)test_format("%s", path);
    for (char *key; at && (key = strsep(&rest, "."));)
        at = json_is_array(at) ? json_array_get(at, strtoul(key, NULL, 10)) : json_object_get(at, key);
    cr_assert(at, "no %s in %s", path, json_text(root));
    return at;
}
