/* The registers as a note on the bus: PC (low byte first), A, X, Y, S and P, as they are before the note's cycle. */
#ifndef RTR_ENGINE_M6502_NOTES_H
#define RTR_ENGINE_M6502_NOTES_H

#include "engine/m6502/cpu.h"
#include "trace/write/bus_recorder.h"

enum { RTR_M6502_NOTE_SIZE = 7 };

static inline void rtr_m6502_put_note(rtr_bus_recorder *recorder, const rtr_m6502_registers *r)
{
    const uint8_t bytes[RTR_M6502_NOTE_SIZE] = {(uint8_t)r->pc, (uint8_t)(r->pc >> 8), r->a, r->x, r->y, r->s, r->p};
    rtr_bus_encode_note(&recorder->encoder, bytes, sizeof bytes);
}

static inline bool rtr_m6502_read_note(const rtr_bus_note *note, rtr_m6502_registers *registers)
{
    const uint8_t *b = note->bytes;
    *registers = (rtr_m6502_registers){(uint16_t)(b[0] | b[1] << 8), b[2], b[3], b[4], b[5], b[6]};
    return note->size == RTR_M6502_NOTE_SIZE;
}

#endif
