/* Headers as they are found, savestates that do not fit, and which machine gets a file. */
#include "tests/nes/rig.h"
#include "tests/replay/roms/roms.h"

static nes_header header_of(const char *rest)
{
    uint8_t bytes[NES_HEADER_SIZE] = "NES\x1a";
    nes_header header;
    memcpy(bytes + 4, rest, NES_HEADER_SIZE - 4);
    assert_ok(nes_header_parse(bytes, sizeof bytes, &header, &test_error));
    return header;
}

Test(cartridges, a_signature_in_the_header_is_passed_over)
{
    nes_header header = header_of("\x08\x00\x21"
                                  "DiskDude!");
    cr_assert(header.mapper_number == 2 && header.tv == NES_NTSC && header.prg_ram_size == 0x2000);
}

Test(cartridges, nes2_gives_sizes_and_the_region)
{
    nes_header header = header_of("\x44\x00\x12\x08\x00\x0f\x77\x09\x03\x00\x00\x00");
    cr_assert_eq(header.prg_size, 128 << 10);
    cr_assert_eq(header.prg_ram_size, 16 << 10);
    cr_assert_eq(header.unkept_ram_size, 8 << 10);
    cr_assert_eq(header.chr_ram_size, 32 << 10);
    cr_assert_eq(header.tv, NES_DENDY);
}

static const char *refusal(void)
{
    return retrace_gives(2, "record", "game.nes", "--core", "nes", "--frames", "1", "-o", "run.rtr").err;
}

Test(cartridges, what_cannot_run_is_named)
{
    size_t size;
    const char *bytes = file_contents(make_cartridge("idle", (board){0}), &size);
    scratch_file("game.nes", bytes, size - 1);
    assert_contains(refusal(), "game.nes: it is cut short: its header calls for 32784 bytes, and it has 32783");
    scratch_file("game.nes", bytes + 1, size - 1);
    assert_contains(refusal(), "does not begin with an iNES header");
    make_cartridge("idle", (board){.mapper = 5});
    assert_contains(refusal(), "lacks its mapper, number 5");
    assert_contains(retrace_gives(2, "record", "game.nes", "--bus", "--frames", "1", "-o", "run.rtr").err, "number 5");
    make_cartridge("idle", (board){.mapper = 4, .nes2 = {0x10}});
    assert_contains(refusal(), "submapper 1");
    make_cartridge("idle", (board){.prg_kib = 48});
    assert_contains(refusal(), "NROM reaches 32 KiB");
}

#define assert_core(name, ...) \
    do { \
        retrace_gives(0, "record", "game.nes", "--frames", "3", "-o", "run.rtr", "--force", __VA_ARGS__); \
        json_t *info = parse_json(retrace_gives(0, "info", "run.rtr", "--json").out); \
        cr_assert_str_eq(json_string_value(json_object_get(json_object_get(info, "properties"), "core.name")), name); \
        retrace_gives(0, "replay", "run.rtr"); \
    } while (0)

Test(cartridges, nestopia_takes_what_only_it_can)
{
    need_core("nestopia");
    make_cartridge("idle", (board){.chr_kib = 8});
    assert_core("nes", NULL);
    retrace_gives(0, "export", "run.rtr", "--format", "state", "-o", "ours.state");
    assert_core("nestopia", "--option", "nestopia_ram_power_state=0xFF");
    retrace_gives(0, "export", "run.rtr", "--format", "state", "-o", "its.state");
    assert_core("nestopia", "--state", "its.state");
    assert_core("nes", "--state", "ours.state");
    make_cartridge("idle", (board){.mapper = 79, .chr_kib = 8});
    assert_core("nestopia", NULL);
}

static void assert_refuses(const rtr_buffer *state, board desc, const char *region, const char *reason)
{
    nes_console *nes = open_nes(make_cartridge("idle", desc), OPTIONS("region", region));
    assert_fails(nes_load(nes, state->data, state->size, &test_error), reason);
    close_nes(nes);
}

static uint8_t *value_of(const rtr_buffer *state, const char *key)
{
    uint8_t *found = memmem(state->data, state->size, key, strlen(key));
    cr_assert(found);
    return found + strlen(key);
}

Test(cartridges, a_state_that_does_not_fit_says_why)
{
    rtr_buffer state = {0};
    nes_console *nes = open_nes(make_cartridge("idle", (board){0}), NULL);
    assert_ok(nes_save(nes, &state, &test_error));
    close_nes(nes);
    assert_refuses(&state, (board){.mapper = 2}, "ntsc", "mapper 0, and this has 2");
    assert_refuses(&state, (board){0}, "pal", "region=ntsc");
    assert_refuses(&state, (board){.chr_kib = 8}, "ntsc", "'chr_ram' has 8192 bytes");
    *value_of(&state, "ppu.fine_x") = 8;
    assert_refuses(&state, (board){0}, "ntsc", "'ppu.fine_x' is missing or out of range");
    *value_of(&state, "retrace.nes") = 2;
    assert_refuses(&state, (board){0}, "ntsc", "has version 2");
    state.size--;
    assert_refuses(&state, (board){0}, "ntsc", "not a whole savestate");
    rtr_buffer_free(&state);
}
