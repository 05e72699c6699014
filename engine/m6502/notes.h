/* What a machine pins to the cycles of a 6502's bus, so that a listing needs no program. A note's size tells its kind,
 * and docs/6502.md has the layouts. Each says how things are before its cycle. */
#ifndef RTR_ENGINE_M6502_NOTES_H
#define RTR_ENGINE_M6502_NOTES_H

#include "engine/m6502/cpu.h"
#include "trace/write/bus_recorder.h"

enum {
    RTR_M6502_FIRST_WINDOW = 0x6000,
    RTR_M6502_WINDOW_SIZE = 0x2000,
    RTR_M6502_WINDOW_COUNT = 5,
    RTR_M6502_PAGE_IS_RAM = 0x8000,
    RTR_M6502_NO_PAGE = 0xffff,
    RTR_M6502_LINE_DOTS = 341,
    RTR_M6502_BEAM_CYCLES = 5, /* a whole number of dots, on every console */
};

/* Which 8 KiB page of a cartridge's ROM or RAM shows in each window. */
typedef struct rtr_m6502_banks {
    uint16_t pages[RTR_M6502_WINDOW_COUNT];
    uint8_t pages_per_bank; /* as the cartridge's programmer counts banks; 0 when it has only one */
} rtr_m6502_banks;

/* Where the picture's beam is, and how it moves. */
typedef struct rtr_m6502_beam {
    uint16_t line;
    uint16_t dot;
    uint8_t fifths;           /* of the next dot */
    uint8_t fifths_per_cycle; /* 15 or 16 */
    uint16_t line_count;
} rtr_m6502_beam;

typedef struct rtr_m6502_note {
    bool has_registers;
    bool has_banks;
    bool has_beam; /* which comes with both of those, and means a NES */
    rtr_m6502_registers registers;
    rtr_m6502_banks banks;
    rtr_m6502_beam beam;
    uint16_t dma_cycles; /* so many, from this one on, are not the CPU's; it comes alone */
} rtr_m6502_note;

void rtr_m6502_put_note(rtr_bus_recorder *recorder, const rtr_m6502_note *note);
/* One of an unknown kind has nothing. */
rtr_m6502_note rtr_m6502_read_note(const rtr_bus_note *note);
rtr_m6502_beam rtr_m6502_beam_after(rtr_m6502_beam beam, uint64_t cycles);

#endif
