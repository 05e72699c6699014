/* A 6502's instructions, from a recorded bus or a CPU log. A listing can be far larger than memory, so a visitor is
 * handed one at a time. */
#ifndef RTR_REPLAY_DEBUG_INSTRUCTIONS_H
#define RTR_REPLAY_DEBUG_INSTRUCTIONS_H

#include "engine/m6502/listing.h"
#include "replay/debug/calls.h"
#include "trace/read/cpulog.h"

#define RTR_LISTING_ANY UINT64_MAX

typedef struct rtr_listed {
    rtr_cpulog_row row; /* the state before it */
    bool is_before;     /* it comes before the start that was asked for */
    /* The rest is only known from a bus. */
    const rtr_m6502_instruction *bus;
    const char *sequence; /* "NMI", "IRQ", "RESET", "DMA" or "jammed"; NULL for an instruction */
    uint64_t frame;
    /* And these only on a NES. */
    bool is_in_rom;
    uint32_t rom_offset; /* in the cartridge's program ROM */
    bool has_bank;
    unsigned bank;
} rtr_listed;

/* Returns false to end the listing early. */
typedef bool rtr_listing_visitor(void *user, const rtr_listed *listed);

typedef struct rtr_listing_desc {
    uint64_t from; /* frames */
    uint64_t to;
    uint64_t cycle;  /* it starts at the instruction in progress then, unless this is RTR_LISTING_ANY */
    uint64_t line;   /* or at this line of a log */
    uint64_t before; /* how many to list before the start */
    uint64_t count;  /* and from it on */
} rtr_listing_desc;

bool rtr_list_instructions(rtr_trace *trace, const rtr_listing_desc *desc, rtr_listing_visitor *visit, void *user,
                           rtr_error *error);

/* The calls that led to an instruction of a bus, as far back as a few frames. */
bool rtr_bus_backtrace(rtr_trace *trace, const rtr_listed *listed, rtr_backtrace *backtrace, rtr_error *error);

typedef struct rtr_bus_write {
    uint8_t value;
    uint64_t cycle;
    uint64_t frame;
    bool has_beam;
    rtr_m6502_beam beam;
    rtr_listed instruction;
} rtr_bus_write;

typedef bool rtr_write_visitor(void *user, const rtr_bus_write *write);

/* The writes to an address, latest first, up to the end of the frame or the cycle, whichever comes sooner. On a NES
 * that takes in the address's mirrors, and leaves out other banks of the cartridge's RAM than the one there then. */
bool rtr_list_writes(rtr_trace *trace, uint16_t address, uint64_t frame, uint64_t cycle, rtr_write_visitor *visit,
                     void *user, rtr_error *error);

#endif
