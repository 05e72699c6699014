/* Stepping the Game Boy and the Game Boy Advance. */
#include "tests/debug/games.h"
#include "tests/replay/roms/roms.h"

static json_t *who_wrote(const char *trace, const char *address)
{
    return member(parse_json(retrace_gives(0, "who-wrote", trace, address, "--json").out), "writes.0");
}

static void record(const char *name, const void *rom, size_t size)
{
    need_core("mgba");
    need_mgba_headers();
    retrace_gives(0, "record", scratch_file(name, rom, size), "--core", "mgba", "--frames", "8", "-o", "run.rtr");
}

Test(mgba, names_the_dma_and_the_bios_calls_that_write)
{
    enum { START = 0xc0 / 4, HEADER_MARK = 0xb0 / 4 };
    static const uint32_t rom[0x200] = {
        0xea00002e, /* b START */
        [HEADER_MARK] = 0x00960000,
        [START] = 0xe3a00302, /* mov r0, #0x08000000 */
        0xe3a01402,           /* mov r1, #0x02000000 */
        0xe3a02002,           /* mov r2, #2 */
        0xef0b0000,           /* swi CpuSet, which is ARM code in mGBA's BIOS */
        0xe28f0024,           /* adr r0, packed */
        0xe3a01403,           /* mov r1, #0x03000000 */
        0xef140000,           /* swi RLUnCompWram, which is not */
        0xe3a03301,           /* mov r3, #0x04000000 */
        0xe28330d4,           /* add r3, r3, #0xd4 */
        0xe3a00302,           /* mov r0, #0x08000000 */
        0xe3a01403,           /* mov r1, #0x03000000 */
        0xe2811010,           /* add r1, r1, #16 */
        0xe3a02106,           /* mov r2, #0x80000001 */
        0xe8830007,           /* stm r3, {r0-r2} */
        0xeafffffe,           /* b . */
        0x00000430,           /* packed: four bytes */
        0x00005581,           /* of 0x55 */
    };
    record("calls.gba", rom, sizeof rom);
    json_t *copied = who_wrote("run.rtr", "0x02000000");
    assert_text(copied, "by", "system call");
    assert_text(copied, "name", "CpuSet");
    assert_number(copied, "stack.2.pc", 0x080000cc);
    json_t *unpacked = who_wrote("run.rtr", "0x03000001");
    assert_text(unpacked, "name", "RLUnCompWram");
    assert_number(unpacked, "instruction.pc", 0x080000d8);
    assert_number(unpacked, "registers.r1", 0x03000000);
    json_t *moved = who_wrote("run.rtr", "0x03000010");
    assert_text(moved, "by", "DMA");
    assert_text(moved, "name", "DMA 3");
}

Test(mgba, follows_the_game_boys_interrupts_calls_and_echo)
{
    /* clang-format off */
    static const uint8_t rom[0x8000] = {
        [0x40] = 0xcd, 0x00, 0x40, 0xd9,  /* VBlank: call $4000; reti */
        [0x100] = 0x00, 0xc3, 0x50, 0x01, /* jp $0150 */
        0xce, 0xed, 0x66, 0x66,           /* by which mGBA knows a Game Boy ROM */
        [0x150] = 0x3e, 0x01, 0xe0, 0xff, /* enable VBlank */
        0xfb, 0x76, 0x18, 0xfd,           /* ei; halt; jr to the halt */
        [0x4000] = 0x04, 0x78,            /* inc b; ld a, b */
        0xea, 0x10, 0xe0, 0xc9,           /* ld [$e010], a; ret */
    };
    /* clang-format on */
    record("count.gb", rom, sizeof rom);
    json_t *write = who_wrote("run.rtr", "0xc010");
    assert_number(write, "instruction.pc", 0x4002);
    assert_number(write, "instruction.rom_offset", 0x4002);
    assert_number(write, "registers.pc", 0x4002);
    assert_number(write, "stack.1.pc", 0x40);
    assert_text(write, "stack.2.interrupted_by", "VBlank");
}
