/* Pointers and RetroAchievements' notation in get, changes, search and assertions. */
#include "tests/support/support.h"

#include <retrace/writer.h>

#include <stdlib.h>

#define assert_prints(expected, ...) cr_assert_str_eq(retrace_gives(0, __VA_ARGS__).out, expected)

enum { ROOT = 0x100, HEALTH_AT = 0x14, PLAYER_AT = 8, FRAMES = 40, ROOM_FRAMES = 10 };

typedef struct console {
    const char *name;
    uint32_t size;
    uint32_t heap;
    uint32_t heap_on_bus;
    unsigned pointer_bytes;
    bool is_swapped;
    const char *chain;
    const char *achievement;
} console;

static const console consoles[] = {
    {"ps1", 0x200400, 0x10000, 0x80010000, 4, false, "[[0x0100]+0x8]+0x14", "I:0xW0100_I:0xW0008_0xH0014"},
    {"psp", 0x2000000, 0x1800000, 0x9800000, 4, false, "[[0x0100]+0x8]+0x14",
     "I:0xX0100&67108863_I:0xX0008&67108863_0xH0014"},
    {"gba", 0x48000, 0x9000, 0x2001000, 4, false, "[[0x0100]+0x8]+0x14", "I:0xW0100_I:0xW8008_0xH8014"},
    {"nes", 0x800, 0x200, 0x200, 2, false, "[[0x0100]+0x8]+0x14", "I:0x 0100_I:0x 0008_0xH0014"},
    {"sms", 0x2000, 0x200, 0xc200, 2, false, "[[0x0100]+0x8]+0x14", "I:0x 0100&8191_I:0x 0008&8191_0xH0014"},
    {"snes", 0x20000, 0x1200, 0x1200, 2, false, "[[0x0100]+0x8]+0x14", "I:0x 0100_I:0x 0008_0xH0014"},
    {"md", 0x10000, 0x1200, 0xff1200, 4, true, "[[0xff0100]+0x8]+0x14", "I:0x 0102_I:0x 000a_0xH0015"},
};

static uint32_t level_in(unsigned room)
{
    return 0x40 * room;
}

static uint32_t player_in(unsigned room)
{
    return 0x400 - 0x60 * room;
}

static void put_pointer(const console *system, uint8_t *ram, uint32_t address, uint32_t in_heap)
{
    for (unsigned i = 0; i < system->pointer_bytes; i++) {
        unsigned place = system->is_swapped ? (system->pointer_bytes - 1 - i) ^ 1 : i;
        ram[address + place] = (uint8_t)((system->heap_on_bus + in_heap) >> 8 * i);
    }
}

/* The root is null in room 0. In each later room it leads to a new level, and that to a new player. */
static void write_rooms(const console *system)
{
    uint8_t *ram = calloc(system->size, 1);
    rtr_writer *writer;
    remove(scratch_path("a.rtr"));
    assert_ok(rtr_writer_create(scratch_path("a.rtr"), 0, &writer, &test_error));
    rtr_writer_set_console(writer, system->name);
    rtr_writer_add_memory(writer, "ram", 0, ram, system->size);
    for (unsigned frame = 0; frame < FRAMES; frame++) {
        unsigned room = frame / ROOM_FRAMES;
        if (room) {
            memset(ram + system->heap, 0, 0x500);
            put_pointer(system, ram, ROOT, level_in(room));
            put_pointer(system, ram, system->heap + level_in(room) + PLAYER_AT, player_in(room));
            ram[(system->heap + player_in(room) + HEALTH_AT) ^ system->is_swapped] = frame < 25 ? 9 : 7;
        }
        cr_assert(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish(writer, &test_error));
    free(ram);
}

Test(pointers, a_chain_is_found_and_both_its_notations_read_the_value)
{
    for (const console *system = consoles; system < consoles + sizeof consoles / sizeof *consoles; system++) {
        write_rooms(system);
        char targets[3][32];
        char expected[128];
        for (unsigned room = 1; room <= 3; room++)
            snprintf(targets[room - 1], sizeof *targets, "%u=%u", room * ROOM_FRAMES,
                     system->heap_on_bus + player_in(room) + HEALTH_AT);
        snprintf(expected, sizeof expected, "%s\t%s\n", system->chain, system->achievement);
        assert_prints(expected, "search", "a.rtr", "--pointer-to", targets[0], "--pointer-to", targets[1],
                      "--pointer-to", targets[2]);
        assert_prints("0\tnull\n10\t9\n25\t7\n", "changes", "a.rtr", system->chain);
        assert_prints("0\t0\n10\t9\n25\t7\n", "changes", "a.rtr", system->achievement);
        assert_prints("", "search", "a.rtr", "--pointer-to", targets[0], "--pointer-to", targets[1], "--depth", "1");
    }
}

Test(pointers, a_null_pointer_has_no_value_and_a_bus_address_is_not_an_achievements)
{
    write_rooms(&consoles[0]);
    assert_contains(retrace_gives(2, "get", "a.rtr", "[[0x100]+8]+0x14", "--at", "3").err, "at 0x0100 is null");
    assert_contains(retrace_gives(2, "get", "a.rtr", "0xX80000100").err, "achievements have that byte at 0x0100");
    run_result unmasked = retrace_gives(0, "get", "a.rtr", "I:0xX100_0xX8");
    cr_assert_str_eq(unmasked.out, "0\n");
    assert_contains(unmasked.err, "mask the pointer");
    assert_prints("0x800102e0\n0x800102e0\n", "get", "a.rtr", "[0x80000100]+8:u32", "I:0xX100&h1fffff_0xX8", "--hex");
    assert_contains(retrace_gives(2, "get", "a.rtr", "[0x100]+0x7000000").err, "leads to 0x870100c0");
    assert_prints("0\n", "get", "a.rtr", "[0x100]+0x7000000", "--assume-zero");
    cr_assert_str_eq(retrace_gives(2, "changes", "a.rtr", "[0x100]+0x7000000", "--to", "12").out,
                     "0\tnull\n10\tunknown\n");
}

static run_result assertion_gives(int status, const char *line)
{
    char text[256];
    snprintf(text, sizeof text, "test one\n  trace a.rtr\n  %s\n", line);
    scratch_text("a.rtest", text);
    return retrace_gives(status, "test", "a.rtest");
}

Test(pointers, assertions_follow_them)
{
    write_rooms(&consoles[0]);
    assertion_gives(0, "memory [[0x100]+8]+0x14 = 9 from 10 to 24");
    assertion_gives(0, "memory I:0xW100_I:0xW8_0xH14 ever = 7");
    assertion_gives(0, "memory [[0x100]+8]+0x14 never = 0");
    assertion_gives(1, "memory [[0x100]+8]+0x14 = 9 from 10 to 25");
    assert_contains(assertion_gives(1, "memory [[0x100]+8]+0x14 != 3 from 0 to 39").out, "null pointer");
    assertion_gives(2, "memory [[0x100]+8]+0x14 never = 9 from 0 to 9");
    assertion_gives(2, "memory [0x100]+0x7000000 never = 9");
}

static void write_numbers(void)
{
    uint8_t ram[0x28] = {0x12, 0x34, 0x56, 0x78, 0, 0, 0xc0, 0x3f, 0x3f, 0xc0, 0,    0,    0, 0, 0,    0,    0, 0,
                         0xf8, 0x3f, 0x81, 0x40, 0, 0, 0,    0,    0x40, 0x81, 0x3f, 0xf8, 0, 0, 0x19, 0x0d, 1, 2};
    rtr_writer *writer;
    assert_ok(rtr_writer_create(scratch_path("n.rtr"), 0, &writer, &test_error));
    rtr_writer_add_memory(writer, "ram", 0, ram, sizeof ram);
    cr_assert(rtr_writer_end_frame(writer, &test_error));
    ram[0x20] = 0x20;
    ram[0x21] = 0x0e;
    cr_assert(rtr_writer_end_frame(writer, &test_error));
    assert_ok(rtr_writer_finish(writer, &test_error));
}

Test(notation, each_size_letter_reads_what_an_achievement_does, .init = write_numbers)
{
    assert_prints("0\n1\n0\n0\n1\n0\n0\n0\n2\n1\n2\n", "get", "n.rtr", "0xM0", "0xN0", "0xO0", "0xP0", "0xQ0", "0xR0",
                  "0xS0", "0xT0", "0xL0", "0xU0", "0xK0");
    assert_prints("0x12\n0x3412\n0x563412\n0x78563412\n0x1234\n0x123456\n0x12345678\n0xed\n", "get", "n.rtr", "--hex",
                  "0xh0", "0x 0", "0xW0", "0xX0", "0xI0", "0xJ0", "0xG0", "~0xH0");
    assert_prints("1.5\n1.5\n1.5\n1.5\n1.5\n1.5\n1.5\n", "get", "n.rtr", "fF4", "fB8", "fH10", "fI1c", "fM14", "fL18",
                  "12:f64");
    assert_prints("12\n3412\n12345678\n123456\n", "get", "n.rtr", "b0xH0", "b0x0", "b0xG0", "0:bcd24be");
    assert_prints("120\n30806\n", "get", "n.rtr", "I:0xH22*0xH23_0xH1", "I:0xH22+1_0x0");
}

Test(notation, a_plain_address_is_still_a_byte, .init = write_numbers)
{
    assert_prints("18\n52\n", "get", "n.rtr", "0x0000", "0X1");
    assert_contains(retrace_gives(2, "get", "n.rtr", "d0xH0").err, "earlier frame");
    assert_contains(retrace_gives(2, "get", "n.rtr", "0xH0:u16").err, "nothing more");
    assert_contains(retrace_gives(2, "get", "n.rtr", "[0x10+4").err, "expected a number");
}

Test(notation, search_takes_ranges_bcd_and_nibbles, .init = write_numbers)
{
    assert_prints("0x0001\t52\n0x0007\t63\n", "search", "n.rtr", "--equals", "0=50..63", "--range", "0+8");
    assert_prints("0x0020\t25\t32\n", "search", "n.rtr", "--rose", "0..1=2..");
    assert_prints("0x0021\t0x0d\t0x0e\n", "search", "n.rtr", "--rose", "0..1=..6", "--hex");
    assert_prints("0x0020\t19\t20\n", "search", "n.rtr", "--rose", "0..1=1", "--size", "bcd8");
    assert_prints("0x0020:upper4\t1\t2\n0x0021:lower4\t13\t14\n", "search", "n.rtr", "--rose", "0..1=1", "--size",
                  "nibble");
    assert_prints("0x0004\t1.5\n", "search", "n.rtr", "--equals", "0=1.4..1.6", "--size", "f32");
    assert_contains(retrace_gives(2, "search", "n.rtr", "--equals", "0=300..400").err, "no value of this size");
    assert_contains(retrace_gives(2, "search", "n.rtr", "--equals", "0=5..3").err, "ends before");
}
