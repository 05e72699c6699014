#include "engine/battery.h"
#include "engine/debug.h"
#include "engine/nes/nes.h"
#include "trace/model/names.h"

#include <stdio.h>
#include <stdlib.h>

#define NAME "nes"

/* A pixel's width over its height (wiki, "Overscan"). */
#define NTSC_PIXEL (8.0F / 7.0F)
#define PAL_PIXEL 1.3862F

extern const rtr_machine_type rtr_nes_type;

static bool accepts(const char *path, const uint8_t *head, size_t head_size)
{
    (void)path;
    return nes_header_parse(head, head_size, &(nes_header){0}, &(rtr_error){0});
}

static void close_console(rtr_machine *machine)
{
    nes_console *nes = (nes_console *)machine;
    rtr_bus_recorder_free(&nes->recording.recorder);
    nes_cartridge_free(&nes->cartridge);
    free(nes);
}

static void power_on(nes_console *nes)
{
    const nes_setup *setup = &nes->setup;
    for (size_t i = 0; i < sizeof nes->ram; i++)
        nes->ram[i] = setup->ram_fill[i % setup->ram_fill_size];
    nes->timing = nes_timings[setup->tv];
    nes->cpu.registers.p = RTR_M6502_ONE;
    nes->cpu.nmi_at = NES_NEVER;
    nes_screen_init(&nes->screen, setup->tv);
    nes_mixer_init(&nes->mixer, nes->timing.cycles_per_second);
    nes_apu_power_on(nes);
    nes_ppu_resume(nes);
    nes_dma_plan(nes);
}

/* The memory that lasts while the console is off. It is empty without a battery. */
static uint8_t *kept_memory(const nes_cartridge *cartridge, size_t *size)
{
    const nes_header *header = &cartridge->header;
    if (cartridge->flash) {
        *size = header->prg_size;
        return cartridge->flash;
    }
    *size = header->has_battery ? header->prg_ram_size - header->unkept_ram_size : 0;
    return cartridge->prg_ram + header->unkept_ram_size;
}

static bool put_in_battery(nes_console *nes, const rtr_battery *battery, rtr_error *error)
{
    size_t size;
    uint8_t *memory = kept_memory(&nes->cartridge, &size);
    if (!battery->size)
        return true;
    if (!rtr_battery_fit(rtr_reader_of(battery->bytes, battery->size), rtr_console_map_find(NAME), memory, size, error))
        return rtr_fail_in(error, "%s", battery->name);
    return true;
}

static bool save_battery(rtr_machine *machine, rtr_buffer *battery, rtr_error *error)
{
    size_t size;
    const uint8_t *memory = kept_memory(&((nes_console *)machine)->cartridge, &size);
    rtr_buffer_put(battery, memory, size);
    return rtr_buffer_check(battery, error);
}

static bool open_console(const rtr_machine_desc *desc, rtr_machine **machine, rtr_error *error)
{
    nes_console *nes = calloc(1, sizeof *nes);
    if (!nes)
        return rtr_fail_memory(error);
    if (!nes_cartridge_load(desc->content, &nes->cartridge, error) ||
        !nes_read_setup(desc, &nes->cartridge.header, &nes->setup, error) ||
        !put_in_battery(nes, &desc->battery, error)) {
        close_console(&nes->machine);
        return false;
    }
    power_on(nes);
    nes->recording.is_wanted = desc->bus;
    nes->machine = (rtr_machine){
        .type = &rtr_nes_type,
        .console = rtr_console_map_find(NAME),
        .debugger = &nes_debugger,
        .runs_from_rom = true,
        .frame_rate = nes->timing.frame_rate,
        .aspect = (nes->setup.tv == NES_NTSC ? NTSC_PIXEL : PAL_PIXEL) * NES_WIDTH / NES_HEIGHT,
        .pad_count = nes->setup.has_four_score ? RTR_PAD_COUNT : RTR_PORT_COUNT,
    };
    nes_lay_out_regions(nes);
    nes_refresh_regions(nes);
    *machine = &nes->machine;
    return true;
}

/* A recording that starts from a restored state keeps that state's cycle numbers. */
static void join_bus(nes_console *nes)
{
    rtr_bus_recorder *recorder = &nes->recording.recorder;
    if (!recorder->writer || recorder->started)
        return;
    recorder->tick = nes->cpu.cycle;
    rtr_bus_recorder_set_clock(recorder);
}

static bool attach(rtr_machine *machine, rtr_writer *writer, rtr_error *error)
{
    nes_console *nes = (nes_console *)machine;
    if (!rtr_bus_recorder_end(&nes->recording.recorder, error))
        return false;
    if (!writer)
        return true;
    rtr_writer_set_property(writer, RTR_KEY_CORE_NAME, NAME);
    rtr_writer_set_property(writer, RTR_KEY_CORE_VERSION, RTR_VERSION);
    nes_describe_regions(nes, writer);
    nes_record_setup(&nes->setup, &nes->cartridge.header, writer);
    if (nes->recording.is_wanted)
        nes->recording.recorder = rtr_bus_recorder_begin(writer, nes->cpu.cycle);
    join_bus(nes);
    return true;
}

/* The button does not reach the cartridge. */
static void reset(nes_console *nes)
{
    nes->cpu.nmi_at = NES_NEVER;
    nes->dma.copies_oam = false;
    nes_ppu_reset(nes);
    nes_apu_reset(nes);
    nes_cpu_enter(nes, RTR_M6502_RESET);
    if (nes->setup.entry == RTR_M6502_NO_ADDRESS)
        return;
    nes->cpu.registers.pc = (uint16_t)nes->setup.entry;
    nes->recording.wants_whole_note = true;
}

/* A jam has moved PC past its opcode. */
static void update_status(nes_console *nes)
{
    rtr_machine *machine = &nes->machine;
    machine->status = nes->cpu.is_jammed ? RTR_MACHINE_FAULTED : RTR_MACHINE_RUNNING;
    machine->stop_reason[0] = 0;
    if (nes->cpu.is_jammed)
        snprintf(machine->stop_reason, sizeof machine->stop_reason, "jammed at $%04X",
                 (uint16_t)(nes->cpu.registers.pc - 1));
    nes_refresh_regions(nes);
}

static bool run_frame(rtr_machine *machine, const rtr_input *input, rtr_error *error)
{
    nes_console *nes = (nes_console *)machine;
    nes_recording *recording = &nes->recording;
    machine->audio.pair_count = 0;
    if (machine->observer)
        machine->observer->steps = 0;
    if (machine->status != RTR_MACHINE_RUNNING)
        return true;
    recording->wants_whole_note = true;
    nes_pads_hold(&nes->pads, input);
    nes_mixer_begin_frame(nes);
    if (!nes->cpu.cycle || input->switches & RTR_SWITCH_RESET)
        reset(nes);
    nes_run_frame(nes);
    nes->screen.has_picture = true;
    machine->audio = nes_mixer_end_frame(nes);
    update_status(nes);
    if (recording->recorder.writer)
        rtr_bus_recorder_set_clock(&recording->recorder);
    if (recording->has_failed)
        *error = recording->error;
    return !recording->has_failed;
}

static rtr_picture picture(rtr_machine *machine)
{
    const nes_screen *screen = &((nes_console *)machine)->screen;
    if (!screen->has_picture)
        return (rtr_picture){0};
    return (rtr_picture){screen->pixels, NES_WIDTH, NES_HEIGHT, sizeof screen->pixels[0], RTR_PIXELS_XRGB8888};
}

static bool save_state(rtr_machine *machine, rtr_buffer *state, rtr_error *error)
{
    return nes_save((nes_console *)machine, state, error);
}

static bool load_state(rtr_machine *machine, const void *state, size_t size, rtr_error *error)
{
    nes_console *nes = (nes_console *)machine;
    if (!nes_load(nes, state, size, error))
        return false;
    update_status(nes);
    join_bus(nes);
    return true;
}

const rtr_machine_type rtr_nes_type = {
    .name = NAME,
    .emits_bus = true,
    .has_reset = true,
    .accepts = accepts,
    .open = open_console,
    .close = close_console,
    .attach = attach,
    .run_frame = run_frame,
    .picture = picture,
    .save_state = save_state,
    .load_state = load_state,
    .save_battery = save_battery,
    .poke = nes_poke,
    .check_poke = nes_check_poke,
};
