/* The bus on its way to the trace, with the notes that let a listing follow it: see engine/m6502/notes.h. */
#include "engine/nes/nes.h"

#include <string.h>

static uint64_t chunk_of(const rtr_bus_recorder *recorder)
{
    return recorder->tick / RTR_BUS_CHUNK_CYCLES;
}

static bool whole_note_is_due(const nes_recording *recording)
{
    return recording->wants_whole_note || recording->noted_chunk != chunk_of(&recording->recorder);
}

static bool banks_have_moved(const nes_console *nes)
{
    const rtr_m6502_banks *banks = &nes->cartridge.banks;
    return memcmp(nes->recording.noted_banks.pages, banks->pages, sizeof banks->pages) != 0;
}

/* So is the end of a chunk, which a tap cannot cross. */
bool nes_note_is_due(const nes_console *nes)
{
    return whole_note_is_due(&nes->recording) || banks_have_moved(nes) ||
           rtr_bus_recorder_left_in_chunk(&nes->recording.recorder) <= RTR_M6502_LONGEST_INSTRUCTION;
}

static void put_notes(nes_console *nes)
{
    nes_recording *recording = &nes->recording;
    /* The PPU asks for a note when it cuts a line short. */
    nes_ppu_run_events(nes);
    rtr_m6502_note note = {.has_banks = true, .banks = nes->cartridge.banks};
    if (whole_note_is_due(recording)) {
        note.has_registers = true;
        note.registers = nes->cpu.registers;
        note.has_beam = true;
        note.beam = nes_ppu_beam(nes);
    } else if (!banks_have_moved(nes)) {
        return;
    }
    rtr_m6502_put_note(&recording->recorder, &note);
    recording->wants_whole_note = false;
    recording->noted_chunk = chunk_of(&recording->recorder);
    recording->noted_banks = note.banks;
}

/* The frame runs to its end unrecorded, and then reports the error. */
static void give_up(nes_recording *recording)
{
    recording->has_failed = true;
    rtr_bus_recorder_free(&recording->recorder);
}

void nes_record_cycle(nes_console *nes, rtr_bus_cycle cycle)
{
    nes_recording *recording = &nes->recording;
    if (!recording->recorder.writer)
        return;
    if (cycle & RTR_BUS_FETCH)
        put_notes(nes);
    if (!rtr_bus_record(&recording->recorder, &cycle, 1, &recording->error))
        give_up(recording);
}

void nes_record_dma(nes_console *nes, const rtr_bus_cycle *cycles, size_t count)
{
    nes_recording *recording = &nes->recording;
    if (!recording->recorder.writer || !count)
        return;
    rtr_m6502_put_note(&recording->recorder, &(rtr_m6502_note){.dma_cycles = (uint16_t)count});
    if (!rtr_bus_record(&recording->recorder, cycles, count, &recording->error))
        give_up(recording);
}

void nes_run_tapped(nes_console *nes)
{
    nes_recording *recording = &nes->recording;
    rtr_bus_recorder *recorder = &recording->recorder;
    rtr_bus_tap tap;
    if (!rtr_bus_tap_open(&recorder->encoder, nes->cpu.cycle, &tap)) {
        rtr_fail_memory(&recording->error);
        give_up(recording);
        return;
    }
    uint64_t room = rtr_bus_recorder_left_in_chunk(recorder) - RTR_M6502_LONGEST_INSTRUCTION;
    nes->cpu.until = RTR_MIN(nes->cpu.until, nes->cpu.cycle + room);
    nes_cpu_run(nes, &tap);
    if (!rtr_bus_record_tapped(recorder, &tap, nes->cpu.cycle, &recording->error))
        give_up(recording);
}
