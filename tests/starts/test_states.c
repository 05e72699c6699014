#include "replay/starts/retroarch.h"
#include "tests/starts/starts.h"
#include "trace/read/inspect.h"

#include <zlib.h>

static void export_state(const char *trace, const char *name)
{
    retrace_gives(0, "export", trace, "--format", "state", "--force", "-o", name);
}

static rtr_buffer load(const char *name)
{
    rtr_buffer bytes = {0};
    assert_ok(rtr_file_read(scratch_path(name), SIZE_MAX / 2, &bytes, &test_error));
    return bytes;
}

/* The same ROM with a byte of its padding changed. */
static const char *other_build(const char *rom, const char *name)
{
    rtr_buffer bytes = {0};
    assert_ok(rtr_file_read(rom, SIZE_MAX / 2, &bytes, &test_error));
    bytes.data[bytes.size / 2 - 1] ^= 1;
    scratch_file(name, bytes.data, bytes.size);
    rtr_buffer_free(&bytes);
    return name;
}

static const struct {
    const char *rom, *core, *frames;
} games[] = {{"pad.nes", "nestopia", "0x10:u16"}, {"pad.nes", "nes", "0x10:u16"},
             {"pad.gb", "mgba", "0xc010:u16"},    {"pad.gb", "gambatte", "0xc010:u16"},
             {"pad.gba", "mgba", "0x8010:u16"},   {"pad.sfc", "bsnes_mercury_performance", "0x10:u16"}};

Test(states, each_core_goes_on_from_its_own_and_refuses_any_other)
{
    for (size_t i = 0; i < RTR_COUNT(games); i++) {
        const char *core = games[i].core;
        const char *rom = test_rom(games[i].rom, core);
        if (i)
            assert_contains(record(2, rom, "--core", core, "--state", "late.state", "--frames", "1").err,
                            "late.state: it is a state of another core");
        record(0, rom, "--core", core, "--frames", "40");
        long frames = last_value("run.rtr", games[i].frames);
        cr_assert_gt(frames, 20, "%s", core);
        export_state("run.rtr", "late.state");
        record(0, rom, "--core", core, "--state", "late.state", "--frames", "10");
        cr_assert_eq(last_value("run.rtr", games[i].frames), frames + 10, "%s", core);
        retrace_gives(0, "replay", "run.rtr");
        const char *other = other_build(rom, test_format("other%s", strchr(games[i].rom, '.')));
        assert_contains(record(2, other, "--core", core, "--state", "late.state", "--frames", "1").err,
                        "late.state: it is a state of another game");
    }
}

Test(states, the_trace_needs_the_file_for_nothing)
{
    const char *rom = test_rom("pad.nes", "nestopia");
    record(0, rom, "--frames", "100");
    export_state("run.rtr", "late.state");
    scratch_text("route.pad", "wait 5\ntap A\nwait 40\n");
    record(0, rom, "--state", "late.state", "--script", "route.pad");
    scratch_text("again.pad", retrace_gives(0, "export", "run.rtr", "--format", "script").out);
    retrace_gives(0, "record", rom, "--state", "late.state", "--script", "again.pad", "-o", "again.rtr");
    retrace_gives(0, "diff", "run.rtr", "again.rtr");
    const char *other = other_build(rom, "other.nes");
    retrace_gives(0, "record", other, "--state", "late.state", "--other-savestates", "--frames", "1", "-o", "new.rtr");
    remove_scratch("late.state");

    assert_contains(retrace_gives(0, "info", "run.rtr").out, "a run from the savestate that it holds");
    retrace_gives(0, "cut", "run.rtr", "--from", "10", "--to", "30", "-o", "cut.rtr");
    retrace_gives(0, "replay", "cut.rtr");
    assert_contains(retrace_gives(0, "strip", "run.rtr", "-o", "bare.rtr").err, "savestate, which is kept");
    retrace_gives(0, "replay", "bare.rtr", "-o", "whole.rtr");
    retrace_gives(0, "diff", "run.rtr", "whole.rtr");
    retrace_gives(0, "record", rom, "--from", "run.rtr", "--at", "0", "--frames", "9", "-o", "branch.rtr");
    retrace_gives(0, "replay", "branch.rtr");
    retrace_gives(0, "audit", "run.rtr");
    assert_contains(retrace_gives(2, "bisect", "run.rtr", rom, other).err, "needs a savestate");
    run_result bisected = run_retrace("bisect", "run.rtr", rom, other, "--other-savestates");
    cr_assert_neq(bisected.status, 2, "%s", bisected.err);
}

static void write_rzip(const char *name, const rtr_buffer *contents)
{
    enum { CHUNK = 4096 };
    rtr_buffer file = {0};
    rtr_buffer_printf(&file, "#RZIPv\1#");
    rtr_buffer_put_le(&file, CHUNK, 4);
    rtr_buffer_put_le(&file, contents->size, 8);
    for (size_t done = 0; done < contents->size; done += CHUNK) {
        uint8_t packed[2 * CHUNK];
        uLongf size = sizeof packed;
        cr_assert_eq(compress(packed, &size, contents->data + done, RTR_MIN(contents->size - done, (size_t)CHUNK)),
                     Z_OK);
        rtr_buffer_put_le(&file, size, 4);
        rtr_buffer_put(&file, packed, size);
    }
    scratch_file(name, file.data, file.size);
    rtr_buffer_free(&file);
}

Test(states, every_wrapping_gives_the_same_run_and_half_of_one_is_refused)
{
    const char *rom = test_rom("pad.nes", "nestopia");
    record(0, rom, "--core", "nestopia", "--frames", "50");
    export_state("run.rtr", "plain.state");
    rtr_buffer plain = load("plain.state");
    rtr_buffer wrapped = {0};
    rtr_rastate_wrap(&plain, "", &wrapped);
    scratch_file("wrapped.state", wrapped.data, wrapped.size);
    write_rzip("packed.state", &plain);
    write_rzip("both.state", &wrapped);
    rtr_buffer_free(&plain);
    rtr_buffer_free(&wrapped);
    retrace_gives(0, "record", rom, "--state", "plain.state", "--frames", "9", "-o", "plain.rtr");
    static const char *const names[] = {"plain.state", "wrapped.state", "packed.state", "both.state"};
    for (size_t i = 0; i < RTR_COUNT(names); i++) {
        cr_assert_str_empty(record(0, rom, "--state", names[i], "--frames", "9").err);
        assert_same_files("run.rtr", "plain.rtr");
        size_t size;
        const char *bytes = scratch_contents(names[i], &size);
        scratch_file("half.state", bytes, size / 2);
        assert_contains(record(2, rom, "--state", "half.state", "--frames", "9").err, "cut short");
    }
    assert_contains(record(2, rom, "--core", "nestopia", "--state", rom, "--frames", "9").err,
                    "not a state of this core, Nestopia");
}

Test(states, one_that_names_no_game_is_judged_by_its_own_name)
{
    const char *one = other_build(test_rom("pad.gb", "gambatte"), "one.gb");
    const char *two = other_build(test_rom("clock.gb", "gambatte"), "two.gb");
    record(0, one, "--core", "gambatte", "--frames", "20");
    export_state("run.rtr", "ours.state");
    rtr_buffer state = load("ours.state");
    assert_ok(rtr_rastate_unwrap(&state, (char[RTR_SHA256_TEXT]){0}, &test_error));
    scratch_file("one.state2", state.data, state.size);
    scratch_file("boss.state", state.data, state.size);
    write_rzip("renamed.state", &state);
    rtr_buffer_free(&state);
    assert_contains(record(2, one, "--core", "gambatte", "--state", "renamed.state", "--frames", "1").err,
                    "may be another");
    record(0, one, "--core", "gambatte", "--state", "renamed.state", "--other-savestates", "--frames", "1");
    cr_assert_null(strstr(record(0, one, "--core", "gambatte", "--state", "one.state2", "--frames", "1").err, "tell"));
    assert_contains(record(0, one, "--core", "gambatte", "--state", "boss.state", "--frames", "1").err, "cannot tell");
    assert_contains(record(2, two, "--core", "gambatte", "--state", "one.state2", "--frames", "1").err, "by its name");
}

/* As the release exported it, which is the trace's own keyframe. */
static void export_keyframe(const char *path, const char *name)
{
    rtr_trace *trace;
    rtr_buffer state = {0};
    assert_ok(rtr_trace_open(path, &trace, &test_error));
    assert_ok(
        rtr_trace_read_event(trace, "keyframe", rtr_trace_first_frame(trace), &(uint64_t){0}, &state, &test_error));
    scratch_file(name, state.data, state.size);
    rtr_buffer_free(&state);
    rtr_trace_close(trace);
}

Test(states, those_of_the_first_release_load_and_know_their_programs)
{
    const char *bricks = source_path("tests/golden/1/bricks.bin");
    const char *square = source_path("tests/golden/1/square.elf");
    export_keyframe(source_path("tests/golden/1/bricks-cut.rtr"), "bricks.state");
    export_keyframe(source_path("tests/golden/1/square-cut.rtr"), "square.state");
    cr_assert_str_empty(record(0, bricks, "--state", "bricks.state", "--frames", "5").err);
    retrace_gives(0, "replay", "run.rtr");
    cr_assert_str_empty(record(0, square, "--state", "square.state", "--frames", "5").err);
    retrace_gives(0, "replay", "run.rtr");
    assert_contains(retrace_gives(2, "strip", "run.rtr", "-o", "bare.rtr").err, "holds the program itself");
    assert_contains(record(2, square, "--state", "bricks.state").err, "retrace's 6502 made it");
    assert_contains(record(2, psp_guest("saver.elf", "saver.elf"), "--state", "square.state", "--frames", "1").err,
                    "another game");
}

Test(states, a_rebuilt_program_never_runs_as_its_old_self)
{
    const char *game = psp_guest("saver.elf", "game.elf");
    record(0, game, "--frames", "5");
    export_state("run.rtr", "late.state");
    record(0, game, "--state", "late.state", "--frames", "2");
    const char *other = other_build(scratch_path("game.elf"), "other.elf");
    assert_contains(record(2, other, "--state", "late.state", "--other-savestates", "--frames", "2").err,
                    "another build");
}

Test(states, a_playstations_is_known_by_the_program_in_its_ram)
{
    const char *menu = ps1_guest("menu.exe");
    const char *bios = ps1_guest("");
    const char *disc = make_disc("menu", (disc_desc){.program = menu});
    record(0, menu, "--system-dir", bios, "--frames", "10");
    retrace_gives(0, "cut", "run.rtr", "--from", "8", "-o", "cut.rtr");
    export_keyframe(scratch_path("cut.rtr"), "bare.state");
    cr_assert_str_empty(record(0, menu, "--system-dir", bios, "--state", "bare.state", "--frames", "2").err);
    cr_assert_null(
        strstr(record(0, disc, "--system-dir", bios, "--state", "bare.state", "--frames", "2").err, "cannot tell"));

    rtr_buffer other = {0};
    assert_ok(rtr_file_read(menu, SIZE_MAX / 2, &other, &test_error));
    other.data[2048] ^= 1;
    scratch_file("rebuilt.exe", other.data, other.size);
    memmove(other.data + 2052, other.data + 2048, other.size - 2052);
    scratch_file("other.exe", other.data, other.size);
    rtr_buffer_free(&other);
    record(2, "rebuilt.exe", "--system-dir", bios, "--state", "bare.state", "--frames", "2");
    disc = make_disc("rebuilt", (disc_desc){.program = scratch_path("rebuilt.exe")});
    assert_contains(record(0, disc, "--system-dir", bios, "--state", "bare.state", "--frames", "2").err,
                    "some of its code differs");
    assert_contains(record(2, "other.exe", "--system-dir", bios, "--state", "bare.state", "--frames", "2").err,
                    "its memory does not hold other.exe");
    export_state("cut.rtr", "named.state");
    assert_contains(record(2, "rebuilt.exe", "--system-dir", bios, "--state", "named.state", "--frames", "2").err,
                    "another build");
}

Test(states, a_disc_that_was_rebuilt_behind_the_same_sheet_refuses_the_old_ones)
{
    const char *bios = ps1_guest("");
    const char *disc = make_disc("game", (disc_desc){.program = ps1_guest("menu.exe")});
    record(0, disc, "--system-dir", bios, "--frames", "10");
    export_state("run.rtr", "old.state");
    record(0, disc, "--system-dir", bios, "--state", "old.state", "--frames", "2");
    make_disc("game", (disc_desc){.program = ps1_guest("menu_moved.exe")});
    assert_contains(record(2, disc, "--system-dir", bios, "--state", "old.state", "--frames", "2").err,
                    "another build");
}
