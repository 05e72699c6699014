/* Commands never lose what a user already has. */
#include "tests/replay/toy.h"

#include <unistd.h>

static void prepare(void)
{
    prepare_toy();
    record_toy();
}

TestSuite(losses, .init = prepare, .timeout = 300);

/* With retrace as $0. */
#define run_script(script) run_program("sh", "-c", script, build_path("retrace"))

static void assert_spares(const char *input, const char *command)
{
    size_t before_size;
    size_t after_size;
    const char *before = file_contents(scratch_path(input), &before_size);
    run_result result = run_script(test_format("\"$0\" %s", command));
    cr_assert_eq(result.status, 2, "%s gave %d", command, result.status);
    cr_assert(strstr(result.err, "also an input"), "%s: %s", command, result.err);
    const char *after = file_contents(scratch_path(input), &after_size);
    cr_assert(before_size == after_size && memcmp(before, after, after_size) == 0, "%s", command);
}

Test(losses, no_command_replaces_its_trace_by_any_name)
{
    static const char *const commands[] = {
        "import run.rtr",
        "salvage run.rtr",
        "cut run.rtr --from 5",
        "strip run.rtr",
        "replay run.rtr",
        "dump run.rtr --range 0+4",
        "record game.toy --core toy --from run.rtr --frames 3",
        "export run.rtr --format rtr",
        "export run.rtr --format csv",
        "export run.rtr --format png",
        "export run.rtr --format state",
        "export run.rtr --format script",
        "export run.rtr --format recording 0",
    };
    static const char *const names[] = {"./run.rtr", "soft.rtr", "hard.rtr", "here/run.rtr"};
    cr_assert_eq(run_script("ln -s run.rtr soft.rtr && ln run.rtr hard.rtr && ln -s . here").status, 0);
    for (size_t i = 0; i < RTR_COUNT(commands); i++)
        for (size_t j = 0; j < RTR_COUNT(names); j++)
            assert_spares("run.rtr", test_format("%s -o %s --force", commands[i], names[j]));
}

Test(losses, content_scripts_and_stores_are_inputs_too)
{
    assert_spares("game.toy", "record game.toy --core toy --frames 3 -o ./game.toy --force");
    assert_spares("walk.pad", "record game.toy --core toy --script walk.pad -o ./walk.pad --force");
    assert_spares("game.toy", "replay run.rtr -o ./game.toy --force");
    assert_spares("game.toy", "export run.rtr --format state --at 5 -o game.toy --force");
    retrace_gives(0, "import", "run.rtr", "-o", "run");
    assert_spares(".retrace/data.mdb", "export run --format csv -o .retrace/data.mdb --force");
    assert_spares(".retrace/data.mdb", "cut run --from 5 -o run --force");
    retrace_gives(0, "cut", "run", "--from", "5", "-o", "other");
}

Test(losses, a_scenario_is_not_exported_over_itself)
{
    retrace_gives(0, "export", "run.rtr", "--format", "recording", "0", "-o", "scene/");
    assert_spares("scene/recording.txt", "export scene --format recording -o scene/ --force");
    assert_spares("scene/meta.json", "export scene/recording.txt --format csv -o scene/meta.json --force");
}

Test(losses, marks_made_at_once_all_survive)
{
    enum { MARKS = 16 };
    retrace_gives(0, "import", "run.rtr", "-o", "run");
    retrace_gives(0, "export", "run.rtr", "--format", "recording", "0", "-o", "scene/");
    cr_assert_eq(symlink("run.rtr", scratch_path("link.rtr")), 0);
    static const char *const names[][2] = {{"run.rtr", "link.rtr"}, {"run", "run"}, {"scene", "scene/recording.txt"}};
    for (size_t i = 0; i < RTR_COUNT(names); i++) {
        pid_t markers[MARKS];
        for (int j = 0; j < MARKS; j++)
            markers[j] = start_retrace("mark", names[i][j % 2], test_format("new%d.", j));
        for (int j = 0; j < MARKS; j++)
            cr_assert_eq(wait_program(markers[j]).status, 0);
        const char *listed = retrace_gives(0, "mark", names[i][0]).out;
        for (int j = 0; j < MARKS; j++)
            assert_contains(listed, test_format("new%d.", j));
    }
}

static void need_namespaces(void)
{
    need_program("unshare");
    if (run_program("unshare", "-rmpf", "mount", "-t", "tmpfs", "none", ".").status != 0)
        cr_skip_test("this user may not make namespaces");
}

/* Both recorders have the same process number, each in its own namespace. */
Test(losses, two_containers_share_a_store)
{
    need_namespaces();
    pid_t recorders[2];
    for (int i = 0; i < 2; i++)
        recorders[i] = start_program((const char *[]){"unshare", "-rpf", build_path("retrace"), "record", "game.toy",
                                                      "--core", "toy", "--frames", "20000", "-o", i ? "b" : "a", NULL});
    for (int i = 0; i < 2; i++)
        expect_status(wait_program(recorders[i]), 0, __FILE__, __LINE__);
    retrace_gives(0, "diff", "a", "b");
}

Test(losses, a_full_disk_is_called_that_and_what_it_held_can_be_read)
{
    need_namespaces();
    static const char script[] =
        "mkdir disk && mount -t tmpfs -o size=1m none disk && export RETRACE_STORE=disk/store\n"
        "\"$0\" import run.rtr -o kept && cp run.rtr disk/ && cat /dev/zero >disk/fill 2>&-\n"
        "for output in disk/new.rtr disk/run.rtr new; do\n"
        "    \"$0\" record game.toy --core toy --frames 99999 -o $output --force 2>&1 |\n"
        "        grep -q 'disk full' || exit 3\n"
        "done\n"
        "\"$0\" mark disk/run.rtr m 2>&1 | grep -q 'disk full' || exit 4\n"
        "test \"$(ls disk | xargs)\" = 'fill run.rtr store' || exit 5\n"
        "mount -o remount,ro,bind disk && \"$0\" diff kept disk/run.rtr\n";
    expect_status(run_program("unshare", "-rm", "sh", "-c", script, build_path("retrace")), 0, __FILE__, __LINE__);
}
