/* The console's parts, through our own programs. */
#include "tests/nes/rig.h"

#include <stdlib.h>

enum { NOTES = 0x400, FIRST_PORT = 0x410, SECOND_PORT = 0x418, PROBE_FRAMES = 10 };

Test(console, probes_find_the_hardware_s_answers)
{
    static const uint8_t answers[] = {0x0a, 0x5a, 0x51, 0x11, 0x25, 0xc3, 0xe3, 0x01, 0x00, 0x80, 0x00, 0x01};
    static const char *const regions[] = {"ntsc", "pal", "dendy"};
    for (size_t region = 0; region < RTR_COUNT(regions); region++) {
        nes_console *nes = open_nes(make_cartridge("probes", (board){0}), OPTIONS("region", regions[region]));
        run_frames(nes, PROBE_FRAMES, (rtr_input){0});
        for (size_t i = 0; i < RTR_COUNT(answers); i++)
            cr_assert_eq(nes->ram[NOTES + i], answers[i], "%s: probe %zu saw $%02X", regions[region], i,
                         nes->ram[NOTES + i]);
        close_nes(nes);
    }
}

/* While it renders, an NTSC frame has 29,780.5 cycles. */
Test(console, frames_have_their_region_s_length)
{
    static const struct {
        uint8_t timing; /* as the header has it */
        int64_t cycles;
        int64_t samples;
    } cases[] = {{0, 2978050, 79869}, {1, 3324750, 95987}, {3, 3546400, 95987}};
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        nes_console *nes = open_nes(make_cartridge("scene", (board){.nes2 = {0, 0, 0, 7, cases[i].timing}}), NULL);
        run_frames(nes, PROBE_FRAMES, (rtr_input){0});
        uint64_t start = nes->cpu.cycle;
        int64_t samples = 0;
        for (int frame = 0; frame < 100; frame++) {
            run_frames(nes, 1, (rtr_input){0});
            samples += (int64_t)nes->machine.audio.pair_count;
        }
        cr_assert_leq(llabs((int64_t)(nes->cpu.cycle - start) - cases[i].cycles), 3);
        cr_assert_leq(llabs(samples - cases[i].samples), 1);
        close_nes(nes);
    }
}

Test(console, pads_pass_opposite_directions_and_then_ones)
{
    nes_console *nes = open_nes(make_cartridge("probes", (board){0}), NULL);
    rtr_input input = {.ports = {{.buttons = RTR_BUTTON_LEFT | RTR_BUTTON_RIGHT | RTR_BUTTON_CIRCLE},
                                 {.buttons = RTR_BUTTON_CROSS | RTR_BUTTON_START}}};
    run_frames(nes, PROBE_FRAMES, input);
    cr_assert_arr_eq(nes->ram + FIRST_PORT, "\x83\xff\xff", 3);
    cr_assert_arr_eq(nes->ram + SECOND_PORT, "\x50\xff\xff", 3);
    close_nes(nes);
}

Test(console, a_header_can_plug_in_the_four_score)
{
    nes_console *nes = open_nes(make_cartridge("probes", (board){.nes2 = {[3] = 7, [7] = 2}}), NULL);
    rtr_input input = {.ports = {{.buttons = RTR_BUTTON_UP},
                                 {.buttons = RTR_BUTTON_DOWN},
                                 {.buttons = RTR_BUTTON_SELECT},
                                 {.buttons = RTR_BUTTON_CIRCLE}}};
    run_frames(nes, PROBE_FRAMES, input);
    cr_assert_eq(nes->machine.pad_count, 4);
    cr_assert_arr_eq(nes->ram + FIRST_PORT, "\x08\x20\x10", 3);
    cr_assert_arr_eq(nes->ram + SECOND_PORT, "\x04\x80\x20", 3);
    close_nes(nes);
}

static char color_name(uint32_t rgb)
{
    unsigned red = rgb >> 16;
    unsigned green = rgb >> 8 & 0xff;
    unsigned blue = rgb & 0xff;
    if (rgb == 0 || rgb == 0xffffff)
        return rgb ? 'w' : '.';
    if (red > green && red > blue)
        return 'r';
    return green > blue ? 'g' : 'b';
}

static void assert_row(const nes_console *nes, size_t x, size_t y, const char *expected)
{
    char row[NES_WIDTH + 1] = {0};
    for (size_t i = 0; expected[i]; i++)
        row[i] = color_name(nes->screen.pixels[y][x + i]);
    cr_assert_str_eq(row, expected, "row %zu is %s", y, row);
}

Test(console, the_picture_is_scrolled_and_has_sprites_in_front_and_behind)
{
    nes_console *nes = open_nes(make_cartridge("scene", (board){0}), NULL);
    run_frames(nes, PROBE_FRAMES, (rtr_input){0});
    assert_row(nes, 28, 18, "..............");
    assert_row(nes, 28, 19, ".rrrrggggwwww.");
    assert_row(nes, 28, 26, ".rrrrggggwwww.");
    assert_row(nes, 28, 27, "..............");
    assert_row(nes, 99, 50, "..........");
    assert_row(nes, 99, 51, ".wwwwbbbb.");
    close_nes(nes);
}

Test(console, the_tone_has_its_pitch)
{
    nes_console *nes = open_nes(make_cartridge("scene", (board){0}), NULL);
    run_frames(nes, 1, (rtr_input){0});
    for (size_t i = 0; i < nes->machine.audio.pair_count; i++)
        cr_assert_eq(nes->machine.audio.samples[2 * i], 0, "no click at power-on");
    run_frames(nes, PROBE_FRAMES, (rtr_input){0});
    int rises = 0;
    bool is_high = true;
    for (int frame = 0; frame < 60; frame++) {
        run_frames(nes, 1, (rtr_input){0});
        for (size_t i = 0; i < nes->machine.audio.pair_count; i++) {
            int sample = nes->machine.audio.samples[2 * i];
            rises += !is_high && sample > 1000;
            is_high = abs(sample) > 1000 ? sample > 0 : is_high;
        }
    }
    cr_assert(rises >= 439 && rises <= 440, "%d", rises);
    close_nes(nes);
}

Test(console, reset_keeps_ram_and_stops_the_nmi)
{
    nes_console *nes = open_nes(make_cartridge("idle", (board){0}), OPTIONS("ram_fill", "000010"));
    run_frames(nes, 2, (rtr_input){0});
    cpu_write(nes, 0x2000, 0x80);
    run_frames(nes, 5, (rtr_input){0});
    run_frames(nes, 1, (rtr_input){.switches = RTR_SWITCH_RESET});
    run_frames(nes, 5, (rtr_input){0});
    cr_assert_arr_eq(nes->ram, "\x05\x00\x12\x00\x00\x10", 6);
    cr_assert_eq(nes->cpu.registers.s, 0xfa);
    close_nes(nes);
}

Test(console, only_a_ppu_that_warms_up_ignores_early_writes)
{
    /* LDA #$80, STA $2000, and a jump to itself. */
    static const char program[] = "a9808d00204c0500";
    for (int warms_up = 0; warms_up < 2; warms_up++) {
        nes_console *nes = open_nes(make_cartridge("idle", (board){0}),
                                    OPTIONS("ram_fill", program, "entry", "0", "warm_up", warms_up ? "on" : "off"));
        run_frames(nes, 1, (rtr_input){0});
        cr_assert_eq(nes->ppu.control, warms_up ? 0 : 0x80);
        close_nes(nes);
    }
}
