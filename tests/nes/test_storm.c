/* Under random traffic on every mapper, the shortcuts and savestates change nothing. */
#include "tests/nes/rig.h"

enum { FRAMES = 60, RESET_FRAME = 48 };

static const board boards[] = {
    {.mapper = 0},
    {.mapper = 1, .prg_kib = 128, .chr_kib = 64},
    {.mapper = 3, .chr_kib = 32, .flags = VERTICAL},
    {.mapper = 4, .prg_kib = 128, .chr_kib = 64},
    {.mapper = 4, .prg_kib = 128, .nes2 = {0x40, 0, 7, 7, 1}},
    {.mapper = 7, .prg_kib = 128, .nes2 = {0, 0, 0, 7, 3}},
    {.mapper = 9, .prg_kib = 128, .chr_kib = 128},
    {.mapper = 10, .prg_kib = 128, .chr_kib = 128},
    {.mapper = 28, .prg_kib = 128},
    {.mapper = 30, .prg_kib = 128, .flags = OTHER_NAMETABLES | VERTICAL},
    {.mapper = 69, .prg_kib = 128, .chr_kib = 64},
};

static void assert_alike(const nes_console *a, const nes_console *b, size_t index, unsigned frame)
{
    rtr_buffer states[2] = {{0}, {0}};
    assert_ok(nes_save(a, &states[0], &test_error) && nes_save(b, &states[1], &test_error));
    size_t same = 0;
    while (same < states[0].size && states[0].data[same] == states[1].data[same])
        same++;
    cr_assert_eq(same, states[0].size, "board %zu, frame %u: the states differ at byte %zu", index, frame, same);
    cr_assert_not(memcmp(a->screen.pixels, b->screen.pixels, sizeof a->screen.pixels), "board %zu, frame %u", index,
                  frame);
    cr_assert_eq(a->machine.audio.pair_count, b->machine.audio.pair_count);
    cr_assert_not(memcmp(a->mixer.samples, b->mixer.samples, 2 * sizeof(int16_t) * a->machine.audio.pair_count));
    rtr_buffer_free(&states[0]);
    rtr_buffer_free(&states[1]);
}

static rtr_input input_of(unsigned frame)
{
    return (rtr_input){.ports[0].buttons = (uint16_t)(frame * 0x1111), .switches = frame == RESET_FRAME};
}

static const char *seed_of(size_t index)
{
    return test_format("%02zx5a", index + 1);
}

Test(storm, shortcuts_give_what_stepping_each_dot_does)
{
    for (size_t i = 0; i < RTR_COUNT(boards); i++) {
        const char *path = make_cartridge("storm", boards[i]);
        nes_console *quick = open_nes(path, OPTIONS("ram_fill", seed_of(i)));
        nes_console *slow = open_nes(path, OPTIONS("ram_fill", seed_of(i), "shortcuts", "off"));
        for (unsigned frame = 0; frame < FRAMES; frame++) {
            run_frames(quick, 1, input_of(frame));
            run_frames(slow, 1, input_of(frame));
            assert_alike(quick, slow, i, frame);
        }
        cr_assert(quick->apu.registers[0x13], "the storm never began");
        close_nes(quick);
        close_nes(slow);
    }
}

Test(storm, a_new_machine_goes_on_from_any_frame_s_state)
{
    for (size_t i = 0; i < RTR_COUNT(boards); i++) {
        const char *path = make_cartridge("storm", boards[i]);
        nes_console *first = open_nes(path, OPTIONS("ram_fill", seed_of(i)));
        for (unsigned frame = 0; frame < FRAMES; frame++) {
            rtr_buffer state = {0};
            nes_console *restored = open_nes(path, NULL);
            assert_ok(nes_save(first, &state, &test_error));
            assert_ok(nes_load(restored, state.data, state.size, &test_error));
            run_frames(first, 1, input_of(frame));
            run_frames(restored, 1, input_of(frame));
            assert_alike(first, restored, i, frame);
            close_nes(restored);
            rtr_buffer_free(&state);
        }
        close_nes(first);
    }
}

Test(storm, the_bus_is_the_same_either_way_and_is_followed_throughout)
{
    make_cartridge("storm", boards[3]);
    retrace_gives(0, "record", "game.nes", "--bus", "--frames", "60", "--option", "ram_fill=315a", "-o", "quick.rtr");
    retrace_gives(0, "record", "game.nes", "--bus", "--frames", "60", "--option", "ram_fill=315a", "--option",
                  "shortcuts=off", "-o", "slow.rtr");
    retrace_gives(0, "diff", "quick.rtr", "slow.rtr");
    const char *listing = retrace_gives(0, "disasm", "quick.rtr", "--from", "24", "--to", "37").out;
    cr_assert(strstr(listing, "[NMI]") && strstr(listing, "[IRQ]"));
    for (const char *line = listing; *line; line = strchr(line, '\n') + 1)
        if (*line != '[' && !memmem(line, strcspn(line, "\n"), " SP:", 4))
            cr_assert_fail("no registers: %.80s", line);
}
