/* The targets for NES cartridges and savestates. What loads is also run, with its bus recorded. */
#include "engine/nes/nes.h"
#include "tests/fuzz/targets.h"

enum { FRAMES = 2, MOST_PADDED = 1 << 20, PRG_UNITS = 2, HAS_BATTERY = 2 };

static bool open_cartridge(const rtr_buffer *file, rtr_machine **machine)
{
    const rtr_option options[] = {{"video_memory", "on"}, {"rom", "on"}};
    rtr_machine_desc desc = {.content = fuzz_file("input.nes", file->data, file->size),
                             .core = "nes",
                             .options = options,
                             .option_count = RTR_COUNT(options),
                             .bus = true};
    return rtr_machine_open(&desc, machine, &fuzz_error);
}

static bool run_and_close(rtr_machine *machine)
{
    rtr_writer *writer = NULL;
    bool ok = rtr_writer_create_blank(&writer, &fuzz_error) && machine->type->attach(machine, writer, &fuzz_error);
    for (int frame = 0; ok && frame < FRAMES; frame++)
        ok = machine->type->run_frame(machine, &(rtr_input){0}, &fuzz_error);
    machine->type->attach(machine, NULL, &fuzz_error);
    rtr_writer_abandon(writer);
    machine->type->close(machine);
    return ok;
}

/* What follows the header is repeated to fill the ROMs, so that a short input can be a whole cartridge. */
static rtr_buffer fill_cartridge(const uint8_t *bytes, size_t size)
{
    rtr_buffer file = {0};
    nes_header header;
    rtr_buffer_put(&file, bytes, size);
    if (size <= NES_HEADER_SIZE || !nes_header_parse(bytes, size, &header, &fuzz_error))
        return file;
    size_t wanted = RTR_MIN(NES_HEADER_SIZE + NES_TRAINER_SIZE + header.prg_size + header.chr_size, MOST_PADDED);
    while (file.size < wanted && !file.failed)
        rtr_buffer_put(&file, bytes + NES_HEADER_SIZE, size - NES_HEADER_SIZE);
    return file;
}

bool fuzz_cartridges(const uint8_t *bytes, size_t size)
{
    rtr_buffer file = fill_cartridge(bytes, size);
    rtr_machine *machine;
    bool accepted = open_cartridge(&file, &machine) && run_and_close(machine);
    rtr_buffer_free(&file);
    return accepted;
}

/* Its program, at $8000 in any bank, writes what it reads to the PPU, the APU and the mapper. */
void fuzz_nes_cartridge(uint8_t mapper, rtr_buffer *file)
{
    static const uint8_t program[32] = {
        0xe8,                           /* INX */
        0x7d,        0x00,        0x20, /* ADC $2000,X */
        0x9d,        0x03,        0x20, /* STA $2003,X */
        0x9d,        0x00,        0x40, /* STA $4000,X */
        0x9d,        0x80,        0x9f, /* STA $9F80,X */
        0x9d,        0x80,        0xdf, /* STA $DF80,X */
        0x4c,        0x00,        0x80, /* JMP $8000 */
        [27] = 0x80, [29] = 0x80, [31] = 0x80,
    };
    const uint8_t header[NES_HEADER_SIZE] = {
        'N', 'E', 'S', 0x1a, PRG_UNITS, 1, (uint8_t)(mapper << 4 | HAS_BATTERY), mapper & 0xf0};
    rtr_buffer_put(file, header, sizeof header);
    rtr_buffer_put(file, program, sizeof program);
}

static bool open_board(uint8_t mapper, rtr_machine **machine)
{
    rtr_buffer start = {0};
    fuzz_nes_cartridge(mapper, &start);
    rtr_buffer file = fill_cartridge(start.data, start.size);
    bool ok = open_cartridge(&file, machine);
    rtr_buffer_free(&start);
    rtr_buffer_free(&file);
    return ok;
}

bool fuzz_nes_state(uint8_t mapper, rtr_buffer *input)
{
    rtr_machine *machine;
    if (!open_board(mapper, &machine))
        return false;
    rtr_buffer_put_byte(input, mapper);
    bool ok = machine->type->run_frame(machine, &(rtr_input){0}, &fuzz_error) &&
              machine->type->run_frame(machine, &(rtr_input){0}, &fuzz_error) &&
              machine->type->save_state(machine, input, &fuzz_error);
    machine->type->close(machine);
    return ok;
}

bool fuzz_nes_states(const uint8_t *bytes, size_t size)
{
    rtr_machine *machine;
    if (!size || !open_board(bytes[0], &machine))
        return false;
    if (machine->type->load_state(machine, bytes + 1, size - 1, &fuzz_error))
        return run_and_close(machine);
    machine->type->close(machine);
    return false;
}
