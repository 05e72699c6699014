#include "tests/support/support.h"
#include "trace/base/file.h"

#include <unistd.h>

static const char *contents_of(const char *name)
{
    return file_contents(scratch_path(name), NULL);
}

Test(init, makes_a_game_folder)
{
    assert_contains(retrace_gives(0, "init", "sets/My \"game\"/").out, "created sets/My \"game\"/scenarios/\n");
    cr_assert_str_eq(contents_of("sets/My \"game\"/record-scenario.lua"),
                     file_contents(source_path("tools/bizhawk/record-scenario.lua"), NULL));
    assert_contains(contents_of("sets/My \"game\"/recorder-config.lua"), "game = \"My \\\"game\\\"\",");
    assert_contains(contents_of("sets/My \"game\"/tests/example.test.js"), "runAchievement");
    cr_assert(rtr_file_is_folder(scratch_path("sets/My \"game\"/scenarios")));
}

Test(init, keeps_what_is_there)
{
    scratch_text("record-scenario.lua", "mine");
    scratch_text("game.test.js", "");
    cr_assert_eq(symlink("elsewhere", scratch_path("recorder-config.lua")), 0);
    run_result result = retrace_gives(0, "init", "--json", ".");
    cr_assert(json_equal(parse_json(result.out), make_json("{s:[s], s:[s, s]}", "created", "scenarios/", "kept",
                                                           "recorder-config.lua", "record-scenario.lua")));
    assert_contains(result.err, "delete it and run init again");
    cr_assert_str_eq(contents_of("record-scenario.lua"), "mine");
    cr_assert_not(rtr_file_exists(scratch_path("elsewhere")) || rtr_file_exists(scratch_path("tests")));
}

Test(init, a_second_run_changes_nothing)
{
    retrace_gives(0, "init", "game");
    scratch_text("game/tests/example.test.js", "edited");
    run_result result = retrace_gives(0, "init", "game");
    cr_assert_null(strstr(result.out, "created"));
    cr_assert_str_empty(result.err);
    cr_assert_str_eq(contents_of("game/tests/example.test.js"), "edited");
}

Test(init, a_file_in_the_way_is_named)
{
    scratch_text("game", "mine");
    assert_contains(retrace_gives(2, "init", "game").err, "game");
    cr_assert_str_eq(contents_of("game"), "mine");
}
