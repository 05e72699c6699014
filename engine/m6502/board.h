/* The small machine around the 6502, as its own files see it. docs/6502.md has the memory map. */
#ifndef RTR_ENGINE_M6502_BOARD_H
#define RTR_ENGINE_M6502_BOARD_H

#include "engine/m6502/cpu.h"
#include "engine/machine.h"
#include "trace/write/bus_recorder.h"

enum { RTR_M6502_SCREEN_SIDE = 32 };

typedef struct rtr_m6502_setup {
    bool has_io;
    bool is_2a03;
    uint32_t load;
    uint32_t entry;   /* RTR_M6502_NO_ADDRESS starts with a reset */
    uint32_t stop_pc; /* or RTR_M6502_NO_ADDRESS */
    uint64_t frame_cycles;
    uint64_t seed;
} rtr_m6502_setup;

typedef struct rtr_m6502_board {
    rtr_machine machine;
    rtr_m6502_setup setup;
    rtr_m6502 cpu;
    uint64_t frame_edge;   /* the cycle on which the next frame begins; the CPU may be a few past it */
    uint16_t last_buttons; /* to tell a press from a hold */

    bool wants_bus;
    bool wants_note;
    rtr_bus_recorder recorder;
    rtr_region region;
    uint8_t memory[RTR_M6502_MEMORY_SIZE];
    uint32_t pixels[RTR_M6502_SCREEN_SIDE * RTR_M6502_SCREEN_SIDE];
} rtr_m6502_board;

/* Reads the options, and copies the program into the memory. */
bool rtr_m6502_set_up(const rtr_machine_desc *desc, rtr_m6502_setup *setup, uint8_t *memory, rtr_error *error);
void rtr_m6502_record_setup(const rtr_m6502_setup *setup, rtr_writer *writer);

extern const rtr_debugger rtr_m6502_debugger;
/* rtr_m6502_step, for a board that has an observer. */
size_t rtr_m6502_step_observed(rtr_m6502_board *board, rtr_bus_cycle cycles[RTR_M6502_LONGEST_INSTRUCTION]);

bool rtr_m6502_save(const rtr_m6502_board *board, rtr_buffer *state, rtr_error *error);
bool rtr_m6502_load(rtr_m6502_board *board, const void *state, size_t size, rtr_error *error);

#endif
