/* Each console's ROM in Debian's core: its pad and RAM, and its replay from the start and from a keyframe. */
#include "tests/replay/roms/roms.h"

#include <retrace/trace.h>

enum { BOOT = 20, HOLD = 4, KEYFRAME = 1024, LENGTH = 1060 };

typedef struct rom_record {
    uint16_t frames;
    uint16_t pad;
    uint8_t sum;
} rom_record;

typedef struct console {
    const char *rom;
    const char *core;
    const char *buttons[16]; /* by the console's own bit */
    uint32_t records[6];     /* in the RetroAchievements address space; ends with 0 */
    bool is_second_choice;   /* so the core must be named */
} console;

#define EIGHT_BUTTONS(...) \
    { \
        "A", "B", "SELECT", "START", __VA_ARGS__ \
    }

static rom_record record_at(rtr_trace *trace, uint64_t frame, uint32_t address)
{
    rom_record record = {0};
    size_t size = offsetof(rom_record, sum) + 1;
    cr_assert(rtr_trace_covers(trace, address, size), "0x%x is not recorded", address);
    assert_ok(rtr_trace_read_memory(trace, frame, address, &record, size, &test_error));
    return record;
}

/* Each button in turn, and then presses on both sides of the keyframe. */
static const char *write_script(const console *machine)
{
    const char *text = test_format("wait %d\n", BOOT);
    for (size_t bit = 0; bit < RTR_COUNT(machine->buttons); bit++)
        text = machine->buttons[bit] ? test_format("%shold %s %d\n", text, machine->buttons[bit], HOLD)
                                     : test_format("%swait %d\n", text, HOLD);
    int before_presses = KEYFRAME - 11 - BOOT - 16 * HOLD;
    return scratch_text("route.pad",
                        test_format("%swait %d\nrepeat 8\nhold A+START 3\nhold B 2\nend\n", text, before_presses));
}

static void check_records(const console *machine, rtr_trace *trace, uint32_t address)
{
    rom_record start = record_at(trace, BOOT - 1, address);
    cr_assert(start.frames > 0 && start.frames <= BOOT && !start.pad && !start.sum, "0x%x at boot", address);
    unsigned sum = 0;
    for (unsigned bit = 0; bit < RTR_COUNT(machine->buttons); bit++) {
        unsigned pad = machine->buttons[bit] ? 1U << bit : 0;
        for (unsigned held = 0; held < HOLD; held++) {
            unsigned passed = bit * HOLD + held;
            rom_record record = record_at(trace, BOOT + passed, address);
            sum += pad + (pad >> 8);
            cr_assert_eq(record.pad, pad, "0x%x has pad 0x%x at frame %u", address, record.pad, BOOT + passed);
            cr_assert_eq(record.sum, (uint8_t)sum);
            cr_assert_eq(record.frames, start.frames + passed + 1);
        }
    }
    cr_assert_eq(record_at(trace, LENGTH - 1, address).frames, start.frames + LENGTH - BOOT);
}

static void record_and_replay(const console *machine)
{
    const char *rom = test_rom(machine->rom, machine->core);
    retrace_gives(0, "record", rom, "--script", write_script(machine), "--frames", test_format("%d", LENGTH), "-o",
                  "run.rtr", machine->is_second_choice ? "--core" : NULL, machine->core);
    rtr_trace *trace;
    assert_ok(rtr_trace_open(scratch_path("run.rtr"), &trace, &test_error));
    cr_assert_eq(strstr(rtr_trace_property(trace, "core.name"), machine->core), rtr_trace_property(trace, "core.name"));
    for (const uint32_t *address = machine->records; *address; address++)
        check_records(machine, trace, *address);
    rom_record last = record_at(trace, LENGTH - 1, machine->records[0]);
    rtr_trace_close(trace);

    cr_assert_str_empty(retrace_gives(0, "replay", "run.rtr").err);
    /* A keyframe that failed would draw a warning. */
    run_result tail = retrace_gives(0, "replay", "run.rtr", "--at", test_format("%d", KEYFRAME + 2), "-o", "tail.rtr");
    cr_assert_null(strstr(tail.err, "warning"), "%s", tail.err);
    assert_contains(tail.err, "'audio' was not compared");
    assert_ok(rtr_trace_open(scratch_path("tail.rtr"), &trace, &test_error));
    rom_record replayed = record_at(trace, LENGTH - 1, machine->records[0]);
    cr_assert(replayed.frames == last.frames && replayed.sum == last.sum);
    rtr_trace_close(trace);
    retrace_gives(0, "replay", "tail.rtr");
}

Test(consoles, nes_on_nestopia)
{
    record_and_replay(
        &(console){"pad.nes", "nestopia", EIGHT_BUTTONS("UP", "DOWN", "LEFT", "RIGHT"), {0x10, 0x6000}, true});
}

Test(consoles, game_boy)
{
    record_and_replay(&(console){
        "pad.gb", "mgba", EIGHT_BUTTONS("RIGHT", "LEFT", "UP", "DOWN"), {0xc010, 0xd100, 0xa000, 0xff80}, false});
}

Test(consoles, game_boy_color)
{
    record_and_replay(&(console){"pad.gbc",
                                 "mgba",
                                 EIGHT_BUTTONS("RIGHT", "LEFT", "UP", "DOWN"),
                                 {0xc010, 0xd100, 0xa000, 0xff80, 0x10000},
                                 false});
}

Test(consoles, game_boy_advance)
{
    record_and_replay(&(console){
        "pad.gba", "mgba", EIGHT_BUTTONS("RIGHT", "LEFT", "UP", "DOWN", "R", "L"), {0x10, 0x8010, 0x48010}, false});
}

Test(consoles, snes)
{
    record_and_replay(
        &(console){"pad.sfc",
                   "bsnes_mercury",
                   {[4] = "R", "L", "SNES_X", "A", "RIGHT", "LEFT", "DOWN", "UP", "START", "SELECT", "Y", "B"},
                   {0x10, 0x10000, 0x20000},
                   false});
}
