/* An NMOS 6502 on 64 KiB of memory. It runs whole instructions and performs every bus cycle of each.
 *
 *     rtr_m6502 cpu = rtr_m6502_on(memory);
 *     cpu.registers.pc = 0x0600;
 *     cpu.bus = cycles;
 *     rtr_m6502_run(&cpu, 1000);
 *
 * Interrupt lines are given as the cycles on which they move, so they are timed to the cycle within an instruction.
 */
#ifndef RTR_ENGINE_M6502_CPU_H
#define RTR_ENGINE_M6502_CPU_H

#include "trace/codec/bus_tap.h"

#define RTR_M6502_NEVER UINT64_MAX

enum {
    RTR_M6502_MEMORY_SIZE = 0x10000,
    RTR_M6502_NO_ADDRESS = RTR_M6502_MEMORY_SIZE,
    RTR_M6502_LONGEST_INSTRUCTION = 8, /* cycles */
};

enum rtr_m6502_flag {
    RTR_M6502_CARRY = 0x01,
    RTR_M6502_ZERO = 0x02,
    RTR_M6502_MASK = 0x04,
    RTR_M6502_DECIMAL = 0x08,
    RTR_M6502_BREAK = 0x10, /* this and the next exist only in pushed copies of P */
    RTR_M6502_ONE = 0x20,
    RTR_M6502_OVERFLOW = 0x40,
    RTR_M6502_NEGATIVE = 0x80,
};

/* Each has the address of its vector. */
typedef enum rtr_m6502_interrupt {
    RTR_M6502_NO_INTERRUPT = 0,
    RTR_M6502_NMI = 0xfffa,
    RTR_M6502_RESET = 0xfffc,
    RTR_M6502_IRQ = 0xfffe,
} rtr_m6502_interrupt;

typedef struct rtr_m6502_registers {
    uint16_t pc;
    uint8_t a;
    uint8_t x;
    uint8_t y;
    uint8_t s;
    uint8_t p;
} rtr_m6502_registers;

typedef struct rtr_m6502_variant {
    bool has_decimal;
    uint8_t unstable_bits; /* ANE and LXA let A fight a precharged bus, and these bits of the bus win */
} rtr_m6502_variant;

/* The commonest unstable bits, and those that blargg's instr_test found on a NES. */
#define RTR_M6502_NMOS ((rtr_m6502_variant){.has_decimal = true, .unstable_bits = 0xee})
#define RTR_M6502_2A03 ((rtr_m6502_variant){.has_decimal = false, .unstable_bits = 0xff})

typedef enum rtr_m6502_state {
    RTR_M6502_RUNNING,
    RTR_M6502_JAMMED,
    RTR_M6502_AT_STOP,
    RTR_M6502_AT_BRK,
} rtr_m6502_state;

/* How an instruction looked at the interrupt lines. Savestates hold these numbers. */
typedef enum rtr_m6502_poll {
    RTR_M6502_POLL_USUAL,        /* on its last cycle but one */
    RTR_M6502_POLL_NONE,         /* BRK and the interrupt sequences */
    RTR_M6502_POLL_SHORT_BRANCH, /* on its first cycle only */
    RTR_M6502_POLL_LONG_BRANCH,  /* on its first cycle too */
    RTR_M6502_POLL_WAS_MASKED,   /* CLI, SEI and PLP change I after looking */
    RTR_M6502_POLL_WAS_UNMASKED,
} rtr_m6502_poll;

typedef struct rtr_m6502 {
    rtr_m6502_registers registers;
    uint64_t cycle; /* the number of the next one */
    rtr_m6502_state state;
    rtr_m6502_variant variant;
    uint8_t *memory;
    /* Where the next cycle is noted, or NULL. It needs room for a run and RTR_M6502_LONGEST_INSTRUCTION more. */
    rtr_bus_cycle *bus;
    rtr_bus_tap *tap; /* or NULL; it takes the cycles instead of `bus` */

    uint64_t nmi_at;   /* the cycle on which NMI falls; RTR_M6502_NEVER again once it is served */
    uint64_t irq_from; /* IRQ is low on the cycles from this one and before the next */
    uint64_t irq_until;
    bool reset; /* the reset sequence comes next */

    uint32_t stop_pc;        /* runs end before the instruction at this address */
    bool stops_at_brk;       /* runs end on fetching a BRK while its vector is 0 */
    uint32_t random_address; /* gets a new byte whenever an instruction reads it as its operand */
    uint64_t random;

    rtr_m6502_poll poll; /* of the instruction that ended at `poll_end`; any other's was the usual */
    uint64_t poll_end;
    uint64_t jammed_at;
} rtr_m6502;

/* With the registers that easy6502 starts from, quiet lines, and no special addresses. The memory is borrowed. */
rtr_m6502 rtr_m6502_on(uint8_t *memory);
/* Starts instructions and interrupts until the count of cycles reaches `until` or the CPU stops. */
void rtr_m6502_run(rtr_m6502 *cpu, uint64_t until);
/* One instruction or interrupt. Gives the number of its cycles. */
size_t rtr_m6502_step(rtr_m6502 *cpu, rtr_bus_cycle cycles[RTR_M6502_LONGEST_INSTRUCTION]);
/* The one that comes before the next instruction, if any. */
rtr_m6502_interrupt rtr_m6502_next_interrupt(const rtr_m6502 *cpu);
/* The seven cycles of an interrupt, at once and whatever the lines say. */
void rtr_m6502_enter(rtr_m6502 *cpu, rtr_m6502_interrupt interrupt);

#endif
