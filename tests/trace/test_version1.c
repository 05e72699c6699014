/* The address map that a trace of format version 1 is given. These have the columns that its release wrote. */
#include "tests/support/support.h"
#include "trace/formats/csv.h"
#include "trace/formats/open.h"
#include "trace/formats/playtest/playtest.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/write/emit.h"

static uint8_t memory[0x20000] = {42};

static rtr_writer *begin(const char *core, const char *content)
{
    rtr_writer *writer;
    assert_ok(rtr_writer_create_memory("old", RTR_EFFORT_QUICK, &writer, &test_error));
    rtr_writer_set_property(writer, RTR_KEY_CORE_NAME, core);
    rtr_writer_set_property(writer, RTR_KEY_CORE_HASH, "0");
    rtr_writer_set_property(writer, RTR_KEY_CONTENT_NAME, content);
    return writer;
}

static rtr_trace *reopen_without_map(rtr_writer *writer)
{
    rtr_trace *trace;
    assert_ok(rtr_writer_end_frame(writer, &test_error) && rtr_writer_finish_memory(writer, &trace, &test_error));
    rtr_trace_edit_header(trace)->predates_map = true;
    assert_ok(rtr_trace_save(trace, scratch_path("old.rtr"), true, &test_error));
    rtr_trace_close(trace);
    assert_ok(rtr_trace_open(scratch_path("old.rtr"), &trace, &test_error));
    return trace;
}

static void assert_right(rtr_trace *trace, uint32_t address)
{
    uint8_t byte;
    assert_ok(rtr_trace_read_memory(trace, 0, address, &byte, 1, &test_error));
    cr_assert_eq(byte, 42);
}

static void assert_unknown(rtr_trace *trace, uint32_t address, const char *reason)
{
    assert_fails(rtr_trace_read_memory(trace, 0, address, &(uint8_t){0}, 1, &test_error), reason);
}

static rtr_writer *begin_game_boy(size_t work_banks, size_t cartridge_banks)
{
    rtr_writer *writer = begin("mgba", "game.gbc");
    rtr_writer_add_memory(writer, "ram", 0xc000, memory, 0x1000);
    rtr_writer_add_memory(writer, "ram.banks", 0x10000, memory, work_banks);
    if (cartridge_banks)
        rtr_writer_add_memory(writer, "cart_ram.banks", 0x16000, memory, cartridge_banks);
    return writer;
}

Test(version1, the_golden_files_get_their_consoles)
{
    static const char *const files[][2] = {{"bricks", "6502"}, {"stripped", "6502"}, {"square-cut", "psp"}};
    for (size_t i = 0; i < RTR_COUNT(files); i++) {
        rtr_trace *trace;
        assert_ok(rtr_trace_open(source_path(test_format("tests/golden/1/%s.rtr", files[i][0])), &trace, &test_error));
        cr_assert_str_eq(rtr_trace_console(trace), files[i][1]);
        rtr_trace_close(trace);
    }
}

Test(version1, a_disks_image_is_not_taken_for_ram)
{
    rtr_writer *writer = begin("fceumm", "Game.FDS");
    rtr_writer_add_memory(writer, "ram", 0, memory, 0x800);
    rtr_column saves = rtr_writer_add_memory(writer, "cart_ram", 0x6000, memory, 0x2000);
    rtr_trace *trace = reopen_without_map(writer);
    assert_right(trace, 0x1800);
    assert_unknown(trace, 0x6000, "the disk's image");
    cr_assert(rtr_trace_header(trace)->columns.items[saves].flags & RTR_COLUMN_ASIDE);
    rtr_trace_close(trace);
}

Test(version1, exports_leave_out_the_wrong_bytes_and_keep_the_console)
{
    rtr_writer *writer = begin("fceumm", "game.fds");
    rtr_writer_add_memory(writer, "ram", 0, memory, 1);
    rtr_writer_add_memory(writer, "cart_ram", 0x6000, memory, 1);
    rtr_trace *trace = reopen_without_map(writer);
    FILE *csv = fopen(scratch_path("all.csv"), "w");
    assert_ok(rtr_csv_write(trace, &(rtr_csv_desc){0}, csv, &test_error));
    fclose(csv);
    cr_assert_str_eq(file_contents(scratch_path("all.csv"), NULL), "frame,column,address,value,text\n0,ram,0,42,\n");

    rtr_trace *scenario;
    assert_ok(rtr_playtest_write_scenario(trace, (rtr_watchlist){0}, scratch_path("scenario"), false, &test_error));
    assert_ok(rtr_named_open(NULL, scratch_path("scenario"), (rtr_warnings){0}, &scenario, &test_error));
    assert_right(scenario, 0x800);
    assert_unknown(scenario, 0x6000, "0x6000");
    rtr_trace_close(scenario);
    rtr_trace_close(trace);
}

Test(version1, game_boy_banks_are_right_or_unknown)
{
    rtr_trace *trace = reopen_without_map(begin_game_boy(0x6000, 0));
    assert_right(trace, 0x10000);
    assert_right(trace, 0xe000);
    rtr_trace_close(trace);

    trace = reopen_without_map(begin_game_boy(0x2000, 0x6000));
    assert_unknown(trace, 0x10000, "wrong bank");
    assert_right(trace, 0x16000);
    rtr_trace_close(trace);

    trace = reopen_without_map(begin_game_boy(0x6000, 0x14000));
    assert_unknown(trace, 0x10000, "wrong bank");
    assert_unknown(trace, 0x16000, "wrong bank");
    rtr_trace_close(trace);
}

Test(version1, game_boy_ram_is_unknown_in_a_run_with_a_reset)
{
    for (int resets = 0; resets < 2; resets++) {
        rtr_writer *writer = begin_game_boy(0x6000, 0);
        rtr_column reset = rtr_writer_add_signal(writer, "reset");
        assert_ok(rtr_writer_end_frame(writer, &test_error));
        rtr_writer_set(writer, reset, resets);
        rtr_trace *trace = reopen_without_map(writer);
        cr_assert_eq(rtr_trace_covers(trace, 0xc000, 1), !resets);
        rtr_trace_close(trace);
    }
}

Test(version1, cartridge_ram_that_stood_still_after_a_load_is_unknown)
{
    for (uint8_t change = 0; change < 2; change++) {
        rtr_writer *writer = begin("mgba", "game.zip");
        rtr_writer_set_property(writer, RTR_KEY_START, RTR_START_KEYFRAME);
        rtr_writer_add_memory(writer, "iwram", 0, memory, 0x8000);
        rtr_writer_add_memory(writer, "cart_ram", 0x48000, memory, 0x8000);
        assert_ok(rtr_writer_end_frame(writer, &test_error));
        memory[1] += change;
        rtr_trace *trace = reopen_without_map(writer);
        assert_right(trace, 0x03000000);
        cr_assert_eq(rtr_trace_covers(trace, 0x48000, 1), change);
        rtr_trace_close(trace);
    }
}

Test(version1, an_imported_scenario_has_the_console_that_it_named)
{
    static const char meta[] = "{\"console\": \"GBA\"}";
    rtr_writer *writer;
    assert_ok(rtr_writer_create_memory("old", RTR_EFFORT_QUICK, &writer, &test_error));
    rtr_writer_add_memory(writer, "memory", 0x8010, memory, 4);
    rtr_writer_emit(writer, rtr_writer_add_events(writer, "playtest.meta"), meta, strlen(meta));
    rtr_trace *trace = reopen_without_map(writer);
    assert_right(trace, 0x02000010);
    rtr_trace_close(trace);
}
