/* The instructions of a recorded bus, with the registers before each.
 *
 *     rtr_m6502_listing_open(&history, &listing, error);
 *     rtr_m6502_listing_seek(listing, 5000, 0, error);
 *     while (rtr_m6502_listing_next(listing, &instruction, error) == RTR_STEP_MOVED)
 *         show(&instruction);
 *     rtr_m6502_listing_close(listing);
 *
 * The trace has the registers only once a chunk. From there a CPU follows the bus, reading what was read then, so the
 * program is not needed. If it ever parts from the recording, the registers are unknown until the next note.
 */
#ifndef RTR_ENGINE_M6502_LISTING_H
#define RTR_ENGINE_M6502_LISTING_H

#include "engine/m6502/notes.h"
#include "trace/model/m6502/disassemble.h"
#include "trace/read/bus_history.h"

typedef struct rtr_m6502_listing rtr_m6502_listing;

/* An instruction or an interrupt sequence. A jam goes on in further pieces, which do not begin with a fetch. DMA
 * belongs to the instruction that it halts, or follows; `cycles` has only the CPU's own. */
typedef struct rtr_m6502_instruction {
    uint64_t tick;
    uint64_t end_tick;
    size_t cycle_count;
    rtr_bus_cycle cycles[RTR_M6502_LONGEST_INSTRUCTION];
    uint64_t ticks[RTR_M6502_LONGEST_INSTRUCTION];
    rtr_m6502_interrupt interrupt;
    uint8_t bytes[RTR_M6502_MOST_BYTES];
    size_t size; /* of the bytes that were read: 0 for an interrupt or the rest of a jam */
    bool has_registers;
    rtr_m6502_registers registers; /* PC is always known */
    bool is_on_nes;                /* and so has these two */
    rtr_m6502_banks banks;
    rtr_m6502_beam beam;
} rtr_m6502_instruction;

/* The page of the cartridge that an address was in, as rtr_m6502_banks has them, or RTR_M6502_NO_PAGE. */
unsigned rtr_m6502_page_at(const rtr_m6502_instruction *instruction, uint16_t address);

/* The history is borrowed. Seek before asking for the next instruction. */
bool rtr_m6502_listing_open(rtr_bus_history *history, rtr_m6502_listing **listing, rtr_error *error);
void rtr_m6502_listing_close(rtr_m6502_listing *listing);
/* The next instruction will be the one in progress on the cycle, or up to `earlier` before that one. */
bool rtr_m6502_listing_seek(rtr_m6502_listing *listing, uint64_t tick, uint64_t earlier, rtr_error *error);
rtr_step rtr_m6502_listing_next(rtr_m6502_listing *listing, rtr_m6502_instruction *instruction, rtr_error *error);

#endif
