#include "tests/nes/rig.h"

#include "trace/base/file.h"

enum { ACCESS_CYCLES = 4, MOST_OPTIONS = 4 };

static void put_header(rtr_buffer *file, const board *desc)
{
    static const uint8_t zeros[sizeof desc->nes2];
    bool is_nes2 = memcmp(desc->nes2, zeros, sizeof zeros) != 0;
    rtr_buffer_put(file, "NES\x1a", 4);
    rtr_buffer_put_byte(file, (uint8_t)(desc->prg_kib / 16));
    rtr_buffer_put_byte(file, (uint8_t)(desc->chr_kib / 8));
    rtr_buffer_put_byte(file, (uint8_t)(desc->mapper << 4 | desc->flags));
    rtr_buffer_put_byte(file, (uint8_t)((desc->mapper & 0xf0) | (is_nes2 ? 8 : 0)));
    rtr_buffer_put(file, desc->nes2, sizeof desc->nes2);
}

const char *make_cartridge(const char *program, board desc)
{
    const char *path = build_path(test_format("tests/nes/%s.page", program));
    if (!rtr_file_exists(path))
        cr_skip_test("needs ca65 and ld65, to build the test ROMs");
    const char *page = file_contents(path, NULL);
    rtr_buffer file = {0};
    if (!desc.prg_kib)
        desc.prg_kib = 32;
    put_header(&file, &desc);
    for (unsigned number = 0; number < desc.prg_kib / 8; number++) {
        rtr_buffer_put_byte(&file, (uint8_t)number);
        rtr_buffer_put(&file, page + 1, NES_PRG_PAGE - 1);
    }
    uint64_t random = 1;
    for (size_t i = 0; i < desc.chr_kib * (size_t)NES_CHR_PAGE; i++)
        rtr_buffer_put_byte(&file, (uint8_t)(i % NES_CHR_PAGE ? random_next(&random) : i / NES_CHR_PAGE));
    const char *made = scratch_file("game.nes", file.data, file.size);
    rtr_buffer_free(&file);
    return made;
}

nes_console *open_nes(const char *path, const char *const *options)
{
    rtr_option list[MOST_OPTIONS];
    rtr_machine_desc desc = {.content = path, .core = "nes", .options = list};
    for (; options && *options; options += 2)
        list[desc.option_count++] = (rtr_option){options[0], options[1]};
    rtr_machine *machine;
    assert_ok(rtr_machine_open(&desc, &machine, &test_error));
    return (nes_console *)machine;
}

void close_nes(nes_console *nes)
{
    nes->machine.type->close(&nes->machine);
}

void run_frames(nes_console *nes, unsigned count, rtr_input input)
{
    bool ok = true;
    for (unsigned i = 0; ok && i < count; i++)
        ok = nes->machine.type->run_frame(&nes->machine, &input, &test_error);
    if (!ok || nes->machine.status != RTR_MACHINE_RUNNING)
        cr_assert_fail("%s%s", nes->machine.stop_reason, test_error.message);
}

void cpu_write(nes_console *nes, uint16_t address, unsigned data)
{
    nes->cpu.cycle += ACCESS_CYCLES;
    nes_bus_write(nes, address, (uint8_t)data);
    nes->cpu.cycle++;
}

uint8_t cpu_read(nes_console *nes, uint16_t address)
{
    nes->cpu.cycle += ACCESS_CYCLES;
    nes->cpu.data = (uint8_t)(address >> 8);
    uint8_t data = nes_bus_read(nes, address);
    nes->cpu.cycle++;
    return data;
}

static void point_at(nes_console *nes, uint16_t address)
{
    cpu_write(nes, 0x2006, address >> 8);
    cpu_write(nes, 0x2006, address);
}

uint8_t ppu_read(nes_console *nes, uint16_t address)
{
    point_at(nes, address);
    cpu_read(nes, 0x2007);
    return cpu_read(nes, 0x2007);
}

void ppu_write(nes_console *nes, uint16_t address, uint8_t data)
{
    point_at(nes, address);
    cpu_write(nes, 0x2007, data);
}
