#include "tests/replay/toy.h"

#include <stdlib.h>

void prepare_toy(void)
{
    scratch_text("game.toy", "\2");
    scratch_text("walk.pad", "wait 100\nhold RIGHT 10\nshot moved\n");
    setenv("RETRACE_CORE_PATH", build_path("tests/replay"), true);
}

void record_toy(void)
{
    prepare_toy();
    retrace_gives(0, "record", "game.toy", "--core", "toy", "--script", "walk.pad", "--frames",
                  test_format("%d", TOY_FRAMES), "-o", "run.rtr");
}

json_int_t number_of(run_result result, const char *key)
{
    const json_t *number = json_object_get(parse_json(result.out), key);
    cr_assert(json_is_integer(number), "no number '%s' in %s", key, result.out);
    return json_integer_value(number);
}
