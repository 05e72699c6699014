/* Other people's test programs and runs, each judged by what it reports itself. */
#include "replay/debug/instructions.h"
#include "tests/nes/rig.h"

#include <glob.h>
#include <stdlib.h>

Test(outside, accuracy_coin)
{
    enum { TESTS = 141, RUN = 0x37, PASSED = 0x38 };
    nes_console *nes = open_nes(corpora_path_or_skip("AccuracyCoin/AccuracyCoin.nes"), NULL);
    run_frames(nes, 120, (rtr_input){0});
    run_frames(nes, 3, (rtr_input){.ports[0].buttons = RTR_BUTTON_START});
    run_frames(nes, 4500, (rtr_input){0});
    cr_assert_eq(nes->ram[RUN], TESTS);
    cr_assert_eq(nes->ram[PASSED], TESTS, "%d passed", nes->ram[PASSED]);
    close_nes(nes);
}

/* blargg's programs keep a status at $6000, a signature after it, and then their text. */
static void assert_passes(const char *path)
{
    enum { RUNNING = 0x80, WANTS_RESET = 0x81, TEXT = 4, STRIDE = 20, MOST_FRAMES = 4000 };
    nes_console *nes = open_nes(path, NULL);
    const uint8_t *report = nes->cartridge.prg_ram;
    bool is_over = false;
    for (unsigned frame = 0; !is_over && frame < MOST_FRAMES; frame += STRIDE) {
        bool wants_reset = report[0] == WANTS_RESET;
        run_frames(nes, STRIDE, (rtr_input){0});
        if (wants_reset) {
            run_frames(nes, 1, (rtr_input){.switches = RTR_SWITCH_RESET});
            run_frames(nes, STRIDE, (rtr_input){0});
        }
        is_over = memcmp(report + 1, "\xde\xb0\x61", 3) == 0 && report[0] < RUNNING;
    }
    cr_assert(is_over && report[0] == 0, "%s: %.400s", path, report + TEXT);
    close_nes(nes);
}

static void assert_all_pass(const char *folder, const char *pattern)
{
    glob_t found;
    const char *root = corpora_path_or_skip(test_format("nes-test-roms/%s", folder));
    cr_assert_eq(glob(test_format("%s/%s.nes", root, pattern), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        assert_passes(found.gl_pathv[i]);
    globfree(&found);
}

#define SUITE(name, folder, pattern) \
    Test(outside, name) \
    { \
        assert_all_pass(folder, pattern); \
    }

SUITE(instr_test_v3, "instr_test-v3", "rom_singles/*")
SUITE(instr_test_v5, "instr_test-v5", "rom_singles/*")
SUITE(instr_test_v5_on_mmc1, "instr_test-v5", "all_instrs")
SUITE(nes_instr_test, "nes_instr_test", "rom_singles/*")
SUITE(instr_misc, "instr_misc", "rom_singles/*")
SUITE(instr_timing, "instr_timing", "rom_singles/*")
SUITE(cpu_dummy_writes, "cpu_dummy_writes", "*")
SUITE(cpu_exec_space, "cpu_exec_space", "*")
SUITE(cpu_interrupts_v2, "cpu_interrupts_v2", "rom_singles/*")
SUITE(cpu_reset, "cpu_reset", "*")
SUITE(ppu_vbl_nmi, "ppu_vbl_nmi", "rom_singles/*")
SUITE(ppu_open_bus, "ppu_open_bus", "*")
SUITE(ppu_read_buffer, "ppu_read_buffer", "*")
SUITE(oam_read, "oam_read", "*")
SUITE(oam_stress, "oam_stress", "*")
SUITE(apu_test, "apu_test", "rom_singles/*")
SUITE(apu_reset, "apu_reset", "*")
SUITE(sprdma_and_dmc_dma, "sprdma_and_dmc_dma", "*")
/* The sixth is for the older chip, which its header does not ask for. */
SUITE(mmc3_test_2, "mmc3_test_2", "rom_singles/[1-5]*")

static int64_t field_after(const char *line, const char *label, int base)
{
    return strtol(strstr(line, label) + strlen(label), NULL, base);
}

static bool agrees_with_log(void *user, const rtr_listed *listed)
{
    const char **line = user;
    const int64_t *values = listed->row.values;
    if (listed->sequence)
        return true;
    const char *beam = strstr(*line, "PPU:");
    bool agrees = values[RTR_CPULOG_PC] == field_after(*line, "", 16) &&
                  values[RTR_CPULOG_A] == field_after(*line, " A:", 16) &&
                  values[RTR_CPULOG_X] == field_after(*line, " X:", 16) &&
                  values[RTR_CPULOG_Y] == field_after(*line, " Y:", 16) &&
                  values[RTR_CPULOG_P] == field_after(*line, " P:", 16) &&
                  values[RTR_CPULOG_S] == field_after(*line, " SP:", 16) &&
                  values[RTR_CPULOG_SCANLINE] == field_after(beam, ":", 10) &&
                  values[RTR_CPULOG_DOT] == field_after(beam, ",", 10) &&
                  values[RTR_CPULOG_CYCLE] == field_after(*line, " CYC:", 10);
    if (!agrees)
        return false;
    *line += strcspn(*line, "\n");
    *line += strspn(*line, "\n");
    return **line;
}

Test(outside, nestest_agrees_with_its_log)
{
    const char *line = file_contents(corpora_path_or_skip("nes-test-roms/other/nestest.log"), NULL);
    run_retrace("record", corpora_path_or_skip("nes-test-roms/other/nestest.nes"), "--option", "entry=0xc000", "--bus",
                "--frames", "1", "-o", "run.rtr");
    rtr_trace *trace;
    assert_ok(rtr_trace_open(scratch_path("run.rtr"), &trace, &test_error));
    rtr_listing_desc all = {.cycle = RTR_LISTING_ANY, .line = RTR_LISTING_ANY, .count = RTR_LISTING_ANY};
    assert_ok(rtr_list_instructions(trace, &all, agrees_with_log, &line, &test_error));
    cr_assert_str_empty(line, "it parts at %.90s", line);
    rtr_trace_close(trace);
}

/* Each line of a run is |..|UDLRSsBA|, with a dot for a button that is up. The word is on the screen that follows the
 * game's end, in tiles that count from that of the letter A. */
static void assert_ends_with(const char *rom, const char *run, const char *word, uint8_t first_letter)
{
    static const uint16_t order[] = {RTR_BUTTON_UP,    RTR_BUTTON_DOWN,   RTR_BUTTON_LEFT,  RTR_BUTTON_RIGHT,
                                     RTR_BUTTON_START, RTR_BUTTON_SELECT, RTR_BUTTON_CROSS, RTR_BUTTON_CIRCLE};
    nes_console *nes = open_nes(corpora_path_or_skip(test_format("quickerNES/tests/roms/%s.nes", rom)), NULL);
    const char *line =
        file_contents(corpora_path_or_skip(test_format("quickerNES/tests/%s.anyPercent.sol", run)), NULL);
    for (; *line; line += strspn(line, "\r\n")) {
        rtr_input input = {0};
        for (size_t i = 0; i < RTR_COUNT(order); i++)
            if (line[strlen("|..|") + i] != '.')
                input.ports[0].buttons |= order[i];
        run_frames(nes, 1, input);
        line += strcspn(line, "\r\n");
    }
    run_frames(nes, 150, (rtr_input){0});
    uint8_t tiles[16];
    for (size_t i = 0; word[i]; i++)
        tiles[i] = (uint8_t)(word[i] - 'a' + first_letter);
    cr_assert(memmem(nes->cartridge.nametables, sizeof nes->cartridge.nametables, tiles, strlen(word)));
    close_nes(nes);
}

Test(outside, sprilo_is_played_to_its_end)
{
    assert_ends_with("sprilo", "sprilo", "completed", 0x11);
}

Test(outside, nova_the_squirrel_is_played_to_its_end)
{
    assert_ends_with("nova", "novaTheSquirrel", "challenge", 'a');
}
