/* Each mapper's banks, mirroring and interrupts, as the NESdev wiki describes them. */
#include "tests/nes/rig.h"

static nes_console *nes;

static void insert(board desc)
{
    if (nes)
        close_nes(nes);
    nes = open_nes(make_cartridge("idle", desc), NULL);
    run_frames(nes, 2, (rtr_input){0});
}

/* The numbers of the 8 KiB pages from $8000 on. */
static const char *prg(void)
{
    const char *text = "";
    for (unsigned address = 0x8000; address <= 0xe000; address += NES_PRG_PAGE)
        text = test_format("%s%s%u", text, *text ? " " : "", cpu_read(nes, (uint16_t)address));
    return text;
}

static const char *chr(void)
{
    const char *text = "";
    for (unsigned address = 0; address < 0x2000; address += NES_CHR_PAGE)
        text = test_format("%s%s%u", text, *text ? " " : "", ppu_read(nes, (uint16_t)address));
    return text;
}

/* Which memory is behind each of the four nametables. */
static const char *screens(void)
{
    for (size_t i = 0; i < 4; i++)
        nes->cartridge.nametables[i * NES_CHR_PAGE] = (uint8_t)('A' + i);
    const char *text = "";
    for (unsigned address = 0x2000; address < 0x3000; address += NES_CHR_PAGE)
        text = test_format("%s%c", text, ppu_read(nes, (uint16_t)address));
    return text;
}

#define assert_shows(actual, expected) \
    do { \
        const char *shown = actual; \
        cr_assert_str_eq(shown, expected, "%s gives %s", #actual, shown); \
    } while (0)

Test(mappers, nrom)
{
    insert((board){.prg_kib = 16, .chr_kib = 8, .flags = VERTICAL});
    cpu_write(nes, 0x8000, 1);
    ppu_write(nes, 0x0400, 9);
    assert_shows(prg(), "0 1 0 1");
    assert_shows(chr(), "0 1 2 3 4 5 6 7");
    assert_shows(screens(), "ABAB");
    insert((board){0});
    ppu_write(nes, 0x0400, 9);
    assert_shows(chr(), "0 9 0 0 0 0 0 0");
    assert_shows(screens(), "AABB");
    insert((board){.flags = OTHER_NAMETABLES});
    assert_shows(screens(), "ABCD");
}

Test(mappers, latches)
{
    static const struct {
        board desc;
        uint8_t written;
        const char *prg;
        const char *chr;
        const char *screens;
    } cases[] = {
        {{.mapper = 2, .prg_kib = 128, .chr_kib = 8}, 0x0b, "6 7 14 15", "0 1 2 3 4 5 6 7", "AABB"},
        {{.mapper = 3, .chr_kib = 32}, 0x02, "0 1 2 3", "16 17 18 19 20 21 22 23", "AABB"},
        {{.mapper = 7, .prg_kib = 256, .chr_kib = 8}, 0x15, "20 21 22 23", "0 1 2 3 4 5 6 7", "BBBB"},
        {{.mapper = 11, .prg_kib = 128, .chr_kib = 64}, 0x12, "8 9 10 11", "8 9 10 11 12 13 14 15", "AABB"},
        {{.mapper = 34, .prg_kib = 128, .chr_kib = 8}, 0x03, "12 13 14 15", "0 1 2 3 4 5 6 7", "AABB"},
        {{.mapper = 66, .prg_kib = 128, .chr_kib = 32}, 0x12, "4 5 6 7", "16 17 18 19 20 21 22 23", "AABB"},
        {{.mapper = 71, .prg_kib = 128, .chr_kib = 8}, 0x03, "6 7 14 15", "0 1 2 3 4 5 6 7", "AABB"},
        /* With bus conflicts: the ROM has 14 there. */
        {{.mapper = 2, .prg_kib = 128, .chr_kib = 8, .nes2 = {0x20}}, 0x03, "4 5 14 15", "0 1 2 3 4 5 6 7", "AABB"},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        insert(cases[i].desc);
        cpu_write(nes, 0xc000, cases[i].written);
        assert_shows(prg(), cases[i].prg);
        assert_shows(chr(), cases[i].chr);
        assert_shows(screens(), cases[i].screens);
    }
}

Test(mappers, nina001_and_fire_hawk)
{
    insert((board){.mapper = 34, .prg_kib = 64, .chr_kib = 64});
    cpu_write(nes, 0x7ffd, 1);
    cpu_write(nes, 0x7ffe, 3);
    cpu_write(nes, 0x7fff, 1);
    assert_shows(prg(), "4 5 6 7");
    assert_shows(chr(), "12 13 14 15 4 5 6 7");
    cr_assert_eq(cpu_read(nes, 0x7ffe), 3);
    insert((board){.mapper = 71, .prg_kib = 128});
    cpu_write(nes, 0x9000, 0x10);
    assert_shows(screens(), "BBBB");
}

static void load_mmc1(uint16_t address, unsigned value)
{
    for (unsigned bit = 0; bit < 5; bit++)
        cpu_write(nes, address, value >> bit & 1);
}

Test(mappers, mmc1)
{
    insert((board){.mapper = 1, .prg_kib = 256, .chr_kib = 128});
    load_mmc1(0xe000, 5);
    assert_shows(prg(), "10 11 30 31");
    load_mmc1(0xa000, 3);
    load_mmc1(0xc000, 7);
    assert_shows(chr(), "8 9 10 11 12 13 14 15");
    load_mmc1(0x8000, 0x1a);
    assert_shows(prg(), "0 1 10 11");
    assert_shows(chr(), "12 13 14 15 28 29 30 31");
    assert_shows(screens(), "ABAB");
    load_mmc1(0x8000, 0x01);
    assert_shows(prg(), "8 9 10 11");
    assert_shows(screens(), "BBBB");

    /* As INC would: a reset, and a second write that comes too soon to count. */
    cpu_write(nes, 0x8000, 1);
    cpu_write(nes, 0x8000, 0xff);
    nes_bus_write(nes, 0x8000, 0);
    cpu_write(nes, 0x6000, 7);
    load_mmc1(0xe000, 0x12);
    assert_shows(prg(), "4 5 30 31");
    cr_assert_eq(cpu_read(nes, 0x6000), 0x60);
    load_mmc1(0xe000, 0x02);
    cr_assert_eq(cpu_read(nes, 0x6000), 7);
}

Test(mappers, mmc1_with_more_rom_and_ram)
{
    insert((board){.mapper = 1, .prg_kib = 512, .flags = BATTERY, .nes2 = {0, 0, 0x90, 0x07}});
    cpu_write(nes, 0x6000, 1);
    load_mmc1(0xa000, 0x18);
    assert_shows(prg(), "32 33 62 63");
    cpu_write(nes, 0x6000, 2);
    cr_assert_eq(nes->cartridge.prg_ram[0], 1);
    cr_assert_eq(nes->cartridge.prg_ram[2 * (size_t)NES_PRG_PAGE], 2);
}

Test(mappers, mmc2_and_mmc4)
{
    for (unsigned mapper = 9; mapper <= 10; mapper++) {
        insert((board){.mapper = mapper, .prg_kib = 128, .chr_kib = 128});
        for (unsigned i = 0; i < 6; i++)
            cpu_write(nes, (uint16_t)(0xa000 + 0x1000 * i), i + 1);
        assert_shows(prg(), mapper == 9 ? "1 13 14 15" : "2 3 14 15");
        assert_shows(screens(), "ABAB");
        assert_shows(chr(), "8 9 10 11 16 17 18 19");
        ppu_read(nes, 0x0fea);
        ppu_read(nes, 0x1fea);
        assert_shows(chr(), mapper == 9 ? "8 9 10 11 20 21 22 23" : "12 13 14 15 20 21 22 23");
        ppu_read(nes, 0x0fe8);
        ppu_read(nes, 0x1fd8);
        assert_shows(chr(), "12 13 14 15 16 17 18 19");
    }
}

Test(mappers, mmc3_banks)
{
    insert((board){.mapper = 4, .prg_kib = 128, .chr_kib = 128});
    for (unsigned i = 0; i < 8; i++) {
        cpu_write(nes, 0x8000, i);
        cpu_write(nes, 0x8001, 11 - i);
    }
    assert_shows(prg(), "5 4 14 15");
    assert_shows(chr(), "10 11 10 11 9 8 7 6");
    cpu_write(nes, 0x8000, 0xc0);
    cpu_write(nes, 0xa000, 1);
    assert_shows(prg(), "14 4 5 15");
    assert_shows(chr(), "9 8 7 6 10 11 10 11");
    assert_shows(screens(), "AABB");
}

/* The counter reloads on the pre-render line, so a period of N fires as line N - 1 fetches its sprites. */
Test(mappers, mmc3_interrupts_on_its_line)
{
    insert((board){.mapper = 4, .chr_kib = 8});
    uint64_t line_240 = nes->ppu.clock - nes->ppu.dot;
    cpu_write(nes, 0x2000, 0x08);
    cpu_write(nes, 0x2001, 0x18);
    cpu_write(nes, 0xc000, 100);
    cpu_write(nes, 0xc001, 0);
    cpu_write(nes, 0xe001, 0);
    run_frames(nes, 1, (rtr_input){0});
    cr_assert(nes_irq_is_low(&nes->cpu, NES_IRQ_MAPPER));
    uint64_t dots = nes->cpu.irqs[NES_IRQ_MAPPER].from * 3 - line_240;
    cr_assert_eq(dots / NES_LINE_DOTS, 22 + 99);
    cr_assert(dots % NES_LINE_DOTS >= 258 && dots % NES_LINE_DOTS <= 261);
    cpu_write(nes, 0xe000, 0);
    cr_assert_not(nes_irq_is_low(&nes->cpu, NES_IRQ_MAPPER));
}

static void set_action53(unsigned index, unsigned value)
{
    cpu_write(nes, 0x5000, index);
    cpu_write(nes, 0x8000, value);
}

Test(mappers, action53)
{
    insert((board){.mapper = 28, .prg_kib = 512});
    assert_shows(prg(), "60 61 62 63");
    set_action53(0x81, 0x07);
    set_action53(0x80, 0x2e);
    set_action53(0x01, 0x12);
    assert_shows(prg(), "20 21 30 31");
    assert_shows(screens(), "ABAB");
    set_action53(0x80, 0x28);
    assert_shows(prg(), "28 29 20 21");
    set_action53(0x80, 0x20);
    set_action53(0x01, 0x11);
    assert_shows(prg(), "20 21 22 23");
    assert_shows(screens(), "BBBB");
}

static void unlock_flash(void)
{
    cpu_write(nes, 0xc000, 1);
    cpu_write(nes, 0x9555, 0xaa);
    cpu_write(nes, 0xc000, 0);
    cpu_write(nes, 0xaaaa, 0x55);
}

static void command_flash(unsigned command)
{
    unlock_flash();
    cpu_write(nes, 0xc000, 1);
    cpu_write(nes, 0x9555, command);
}

Test(mappers, unrom512)
{
    insert((board){.mapper = 30, .prg_kib = 512, .flags = OTHER_NAMETABLES});
    ppu_write(nes, 0, 1);
    cpu_write(nes, 0x8000, 0xa5);
    assert_shows(prg(), "10 11 62 63");
    assert_shows(screens(), "BBBB");
    cr_assert_eq(ppu_read(nes, 0), 0);
}

Test(mappers, flash_is_written_and_saved)
{
    insert((board){.mapper = 30, .prg_kib = 512, .flags = BATTERY});
    command_flash(0x90);
    cr_assert(cpu_read(nes, 0x8000) == 0xbf && cpu_read(nes, 0x8001) == 0xb7);
    cpu_write(nes, 0x8000, 0xf0);
    command_flash(0x80);
    unlock_flash();
    cpu_write(nes, 0xc000, 5);
    cpu_write(nes, 0x8123, 0x30);
    assert_shows(prg(), "255 11 62 63");
    command_flash(0xa0);
    cpu_write(nes, 0xc000, 5);
    cpu_write(nes, 0x8000, 77);
    cpu_write(nes, 0x8000, 0);
    assert_shows(prg(), "77 11 62 63");

    rtr_buffer state = {0};
    run_frames(nes, 1, (rtr_input){0});
    assert_ok(nes_save(nes, &state, &test_error));
    cr_assert_lt(state.size, 64 << 10);
    insert((board){.mapper = 30, .prg_kib = 512, .flags = BATTERY});
    assert_ok(nes_load(nes, state.data, state.size, &test_error));
    assert_shows(prg(), "77 11 62 63");
    state.size = 0;
    assert_ok(nes->machine.type->save_battery(&nes->machine, &state, &test_error));
    cr_assert(state.size == 512 << 10 && state.data[5 << 14] == 77);
    rtr_buffer_free(&state);
}

static void set_fme7(unsigned command, unsigned value)
{
    cpu_write(nes, 0x8000, command);
    cpu_write(nes, 0xa000, value);
}

Test(mappers, fme7)
{
    insert((board){.mapper = 69, .prg_kib = 256, .chr_kib = 128});
    for (unsigned i = 0; i < 13; i++)
        set_fme7(i, 15 - i);
    assert_shows(prg(), "6 5 4 31");
    assert_shows(chr(), "15 14 13 12 11 10 9 8");
    assert_shows(screens(), "BBBB");
    cpu_write(nes, 0x6000, 99);
    cr_assert_eq(cpu_read(nes, 0x6000), 7);
    set_fme7(8, 0xc0);
    cr_assert_eq(cpu_read(nes, 0x6000), 0);
    cpu_write(nes, 0x6000, 99);
    cr_assert_eq(cpu_read(nes, 0x6000), 99);

    set_fme7(14, 0x34);
    set_fme7(15, 0x12);
    set_fme7(13, 0x81);
    uint64_t start = nes->cpu.cycle;
    run_frames(nes, 1, (rtr_input){0});
    cr_assert_eq(nes->cpu.irqs[NES_IRQ_MAPPER].from, start + 0x1234);
    set_fme7(13, 0);
    cr_assert_not(nes_irq_is_low(&nes->cpu, NES_IRQ_MAPPER));
}
