#include "engine/m6502/notes.h"

enum { DMA_SIZE = 2, REGISTERS_SIZE = 7, BANKS_SIZE = 2 * RTR_M6502_WINDOW_COUNT + 1, BEAM_SIZE = 8 };
enum { WHOLE_SIZE = REGISTERS_SIZE + BANKS_SIZE + BEAM_SIZE };

static uint8_t *put_word(uint8_t *out, uint16_t word)
{
    *out++ = (uint8_t)word;
    *out++ = (uint8_t)(word >> 8);
    return out;
}

void rtr_m6502_put_note(rtr_bus_recorder *recorder, const rtr_m6502_note *note)
{
    uint8_t bytes[WHOLE_SIZE];
    uint8_t *out = bytes;
    if (note->dma_cycles)
        out = put_word(out, note->dma_cycles);
    if (note->has_registers) {
        out = put_word(out, note->registers.pc);
        *out++ = note->registers.a;
        *out++ = note->registers.x;
        *out++ = note->registers.y;
        *out++ = note->registers.s;
        *out++ = note->registers.p;
    }
    if (note->has_banks) {
        for (size_t i = 0; i < RTR_M6502_WINDOW_COUNT; i++)
            out = put_word(out, note->banks.pages[i]);
        *out++ = note->banks.pages_per_bank;
    }
    if (note->has_beam) {
        out = put_word(out, note->beam.line);
        out = put_word(out, note->beam.dot);
        *out++ = note->beam.fifths;
        *out++ = note->beam.fifths_per_cycle;
        out = put_word(out, note->beam.line_count);
    }
    rtr_bus_encode_note(&recorder->encoder, bytes, (size_t)(out - bytes));
}

static uint16_t word_at(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

rtr_m6502_note rtr_m6502_read_note(const rtr_bus_note *note)
{
    const uint8_t *in = note->bytes;
    rtr_m6502_note read = {
        .has_registers = note->size == REGISTERS_SIZE || note->size == WHOLE_SIZE,
        .has_banks = note->size == BANKS_SIZE || note->size == WHOLE_SIZE,
        .dma_cycles = note->size == DMA_SIZE ? word_at(in) : 0,
    };
    if (read.has_registers) {
        read.registers = (rtr_m6502_registers){word_at(in), in[2], in[3], in[4], in[5], in[6]};
        in += REGISTERS_SIZE;
    }
    if (read.has_banks) {
        for (size_t i = 0; i < RTR_M6502_WINDOW_COUNT; i++)
            read.banks.pages[i] = word_at(in + 2 * i);
        read.banks.pages_per_bank = in[BANKS_SIZE - 1];
        in += BANKS_SIZE;
    }
    if (note->size == WHOLE_SIZE) {
        read.beam = (rtr_m6502_beam){word_at(in), word_at(in + 2), in[4], in[5], word_at(in + 6)};
        read.has_beam = read.beam.line_count != 0;
    }
    return read;
}

rtr_m6502_beam rtr_m6502_beam_after(rtr_m6502_beam beam, uint64_t cycles)
{
    uint64_t fifths = beam.fifths + cycles * beam.fifths_per_cycle;
    uint64_t dots = beam.dot + fifths / RTR_M6502_BEAM_CYCLES;
    beam.fifths = (uint8_t)(fifths % RTR_M6502_BEAM_CYCLES);
    beam.dot = (uint16_t)(dots % RTR_M6502_LINE_DOTS);
    beam.line = (uint16_t)((beam.line + dots / RTR_M6502_LINE_DOTS) % beam.line_count);
    return beam;
}
