/* Reading through a console's address map. */
#include "tests/support/support.h"
#include "trace/model/series.h"
#include "trace/query/search.h"
#include "trace/write/copy.h"

enum { FRAMES = 20, MOST_RAM = 128 << 10 };

static unsigned byte_of(uint64_t frame, uint32_t offset)
{
    return (uint8_t)(offset * 7 + (offset >> 8) + frame * (offset % 3));
}

/* A saved and reopened trace with one column of RAM at address 0. */
static rtr_trace *record(const char *console, size_t size, const rtr_area *extra)
{
    static uint8_t ram[MOST_RAM];
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create(scratch_path("t.rtr"), RTR_WRITER_REPLACE, &writer, &test_error));
    if (console)
        rtr_writer_set_console(writer, console);
    if (extra)
        rtr_writer_add_area(writer, extra);
    rtr_writer_add_memory(writer, "ram", 0, ram, size);
    for (uint64_t frame = 0; frame < FRAMES; frame++) {
        for (uint32_t i = 0; i < size; i++)
            ram[i] = (uint8_t)byte_of(frame, i);
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish(writer, &test_error) && rtr_trace_open(scratch_path("t.rtr"), &trace, &test_error));
    return trace;
}

/* Reads two bytes in each of the three ways, which must agree. */
static unsigned word_at(rtr_trace *trace, uint64_t frame, uint32_t address)
{
    uint8_t bytes[2];
    rtr_cursor *cursor;
    rtr_series series = {0};
    assert_ok(rtr_trace_read_memory(trace, frame, address, bytes, 2, &test_error));
    assert_ok(rtr_series_load_memory(trace, address, 2, 0, FRAMES - 1, &series, &test_error));
    assert_ok(rtr_cursor_open_memory(trace, address, 2, &cursor, &test_error));
    cr_assert_eq(rtr_cursor_seek(cursor, frame, &test_error), RTR_STEP_MOVED);
    unsigned word = (unsigned)rtr_load_le(bytes, 2);
    cr_assert_eq(rtr_cursor_value(cursor), word);
    cr_assert_eq(series.values[rtr_series_find(&series, frame)], word);
    rtr_cursor_close(cursor);
    rtr_series_free(&series);
    return word;
}

static void assert_unknown(rtr_trace *trace, uint32_t address, const char *message)
{
    rtr_series series = {0};
    assert_fails(rtr_trace_read_memory(trace, 0, address, &(uint16_t){0}, 2, &test_error), message);
    assert_fails(rtr_series_load_memory(trace, address, 2, 0, 1, &series, &test_error), message);
    assert_fails(rtr_cursor_open_memory(trace, address, 2, &(rtr_cursor *){0}, &test_error), message);
    cr_assert_eq(test_error.code, RTR_ERROR_UNRECORDED);
    rtr_series_free(&series);
}

static bool overlap(const rtr_area *a, const rtr_area *b)
{
    return a->address < rtr_area_end(b) && b->address < rtr_area_end(a);
}

Test(map, every_row_lays_its_areas_end_to_end_with_distinct_columns)
{
    const rtr_console_map *console;
    for (size_t row = 0; (console = rtr_console_map_at(row)); row++) {
        cr_assert(rtr_console_map_find(console->name) == console && rtr_console_map_find(console->title) == console);
        uint64_t end = 0;
        for (const rtr_area *area = console->areas; area < console->areas + console->area_count; area++) {
            if (!rtr_area_is_on_bus(area)) {
                cr_assert_eq(area->address, end, "%s %s", console->name, area->name);
                end = rtr_area_end(area);
            }
            if (rtr_area_is_alias(area))
                cr_assert_leq((uint64_t)area->source + area->size, end, "%s %s", console->name, area->name);
            for (const rtr_area *other = console->areas; other < area; other++) {
                bool both_recorded = rtr_area_is_recordable(area) && rtr_area_is_recordable(other);
                cr_assert_not(overlap(area, other), "%s %s", console->name, area->name);
                cr_assert_not(both_recorded && strcmp(area->name, other->name) == 0, "%s %s", console->name,
                              area->name);
            }
        }
    }
    cr_assert_str_eq(rtr_console_map_find("Genesis")->name, "md");
    cr_assert_null(rtr_console_map_find(""));
    cr_assert_eq(rtr_buttons_mask(rtr_console_map_find("nes")->buttons), 0x60f9);
}

Test(map, a_mirror_reads_as_its_ram)
{
    rtr_trace *trace = record("nes", 0x800, NULL);
    uint64_t seed = 3;
    for (int i = 0; i < 200; i++) {
        uint64_t frame = random_below(&seed, FRAMES);
        uint32_t address = i < 3 ? 0x7ff + 0x800 * (uint32_t)i : (uint32_t)random_below(&seed, 0x1fff);
        unsigned low = byte_of(frame, address % 0x800);
        unsigned high = byte_of(frame, (address + 1) % 0x800);
        cr_assert_eq(word_at(trace, frame, address), low | high << 8, "%x", address);
    }
    cr_assert(rtr_trace_covers(trace, 0, 0x2000));
    assert_unknown(trace, 0x1fff, "0x2000 was never recorded");
    rtr_trace_close(trace);
}

Test(map, no_memory_reads_0_and_unrecorded_memory_is_unknown)
{
    rtr_trace *trace = record("nes", 0x800, NULL);
    cr_assert_eq(word_at(trace, 5, 0x10000), 0);
    cr_assert_eq(word_at(trace, 5, UINT32_MAX), 0);
    assert_fails(rtr_trace_require_memory(trace, 0x10000, 1, &test_error), "the NES has no memory there");
    assert_unknown(trace, 0x6000, "0x6000 was never recorded (in the NES's cart_ram)");
    rtr_trace_assume_zero(trace);
    cr_assert_eq(word_at(trace, 5, 0x6000), 0);
    cr_assert_eq(word_at(trace, 5, 0x801), word_at(trace, 5, 1));
    cr_assert_not(rtr_trace_covers(trace, 0x6000, 1));
    rtr_trace_close(trace);
}

Test(map, without_a_console_all_else_is_unknown)
{
    rtr_trace *trace = record(NULL, 0x800, NULL);
    cr_assert_null(rtr_trace_console(trace));
    assert_unknown(trace, 0x800, "0x0800");
    cr_assert_eq(rtr_trace_locate(trace, RTR_SPACE_ACHIEVEMENTS, 0x70000000).kind, RTR_PLACE_UNKNOWN);
    rtr_trace_close(trace);
}

Test(map, a_bus_address_is_ram_to_people_and_0_to_an_achievement)
{
    rtr_trace *trace = record("gba", 0x8000, NULL);
    cr_assert_eq(word_at(trace, 7, 0x03000124), word_at(trace, 7, 0x124));
    cr_assert_eq(rtr_trace_locate(trace, RTR_SPACE_ACHIEVEMENTS, 0x03000124).kind, RTR_PLACE_NOTHING);
    /* The cartridge's ROM is on the bus, and is not 0. */
    assert_unknown(trace, 0x08000000, "0x8000000");
    cr_assert_eq(rtr_trace_locate(trace, RTR_SPACE_ACHIEVEMENTS, 0x08000000).kind, RTR_PLACE_NOTHING);
    assert_unknown(trace, 0x02000000, "ewram");
    rtr_trace_close(trace);
}

Test(map, the_mega_drives_bus_has_each_word_the_other_way_round)
{
    rtr_trace *trace = record("md", 64 << 10, NULL);
    cr_assert_eq(word_at(trace, 3, 0xff0010), byte_of(3, 0x11) | byte_of(3, 0x10) << 8);
    cr_assert_eq(word_at(trace, 3, 0xffff0011), byte_of(3, 0x10) | byte_of(3, 0x13) << 8);
    rtr_trace_close(trace);
}

Test(map, a_recording_can_say_that_memory_is_absent)
{
    rtr_trace *trace = record("nes", 0x800, &(rtr_area){"cart_ram", RTR_AREA_NOTHING, 0x6000, .size = 0x2000});
    cr_assert_eq(word_at(trace, 0, 0x6000), 0);
    assert_unknown(trace, 0x7fff, "0x8000");
    rtr_trace_close(trace);
}

Test(map, missing_bytes_are_unknown_though_stored_in_a_copy_too)
{
    rtr_trace *trace = record("nes", 0x800, &(rtr_area){"it was stale", RTR_AREA_MISSING, 0x100, .size = 0x10});
    rtr_writer *writer;
    rtr_trace *copy;
    rtr_copy_mode mode = RTR_COPY_WHOLE;
    assert_ok(rtr_writer_create_memory("copy", RTR_EFFORT_QUICK, &writer, &test_error));
    assert_ok(rtr_trace_copy(trace, &(rtr_copy_desc){.to = FRAMES - 1, .modes = &mode}, writer, &test_error));
    assert_ok(rtr_writer_finish_memory(writer, &copy, &test_error));
    assert_unknown(copy, 0xff, "0x0100 was never recorded: it was stale");
    assert_unknown(copy, 0x90f, "0x090f was never recorded: it was stale");
    cr_assert_eq(word_at(copy, 4, 0x110), byte_of(4, 0x110) | byte_of(4, 0x111) << 8);
    cr_assert_eq(rtr_trace_range_count(copy), 2);
    rtr_trace_close(copy);
    rtr_trace_close(trace);
}

Test(map, a_search_needs_the_consoles_own_ram_but_not_a_cartridges)
{
    rtr_search_desc never = {{{RTR_SEARCH_ROSE, "3..4=100"}}, 1, .size = RTR_SIZE_OF_BYTE};
    rtr_search_result result;
    rtr_trace *trace = record("snes", MOST_RAM, NULL);
    assert_ok(rtr_search(trace, &never, &result, &test_error));
    cr_assert_eq(result.count, 0);
    rtr_trace_close(trace);
    trace = record("gba", 0x8000, NULL);
    assert_fails(rtr_search(trace, &never, &result, &test_error), "0x8000 was never recorded");
    rtr_trace_close(trace);
}

Test(map, a_writer_refuses_an_unknown_or_late_console)
{
    rtr_writer *writer;
    assert_ok(rtr_writer_create_blank(&writer, &test_error));
    rtr_writer_set_console(writer, "nez");
    assert_fails(rtr_writer_end_frame(writer, &test_error), "no console is named 'nez'");
    rtr_writer_abandon(writer);
    assert_ok(rtr_writer_create_blank(&writer, &test_error) && rtr_writer_end_frame(writer, &test_error));
    rtr_writer_set_console(writer, "nes");
    assert_fails(rtr_writer_end_frame(writer, &test_error), "after the first frame");
    rtr_writer_abandon(writer);
}
