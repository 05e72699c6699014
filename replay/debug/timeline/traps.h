/* Breakpoints and watchpoints. Each takes in the mirrors of its address. */
#ifndef RTR_REPLAY_DEBUG_TIMELINE_TRAPS_H
#define RTR_REPLAY_DEBUG_TIMELINE_TRAPS_H

#include "engine/debug.h"

enum { RTR_MOST_TRAPS = 4096, RTR_LARGEST_TRAP = 1 << 16 };

typedef enum rtr_trap_kind {
    RTR_TRAP_CODE,
    RTR_TRAP_CHANGE, /* a write of the same value is none, except where memory cannot be read */
    RTR_TRAP_READ,
    RTR_TRAP_ACCESS,
} rtr_trap_kind;

typedef struct rtr_trap {
    rtr_trap_kind kind;
    uint32_t address;
    uint32_t size;
} rtr_trap;

typedef struct rtr_set_trap {
    rtr_trap trap;
    uint32_t folded;
    uint8_t *bytes; /* for a change: as they last were, and as much room again */
    bool is_touched;
} rtr_set_trap;

/* The zero value is empty. */
typedef struct rtr_traps {
    RTR_ARRAY(rtr_set_trap) breakpoints;
    RTR_ARRAY(rtr_set_trap) watchpoints;
    bool is_touched;
} rtr_traps;

/* False past a limit. Adding one that is there, or removing one that is not, does nothing. */
bool rtr_traps_add(rtr_traps *traps, rtr_machine *machine, rtr_trap trap);
void rtr_traps_remove(rtr_traps *traps, rtr_trap trap);
void rtr_traps_free(rtr_traps *traps);

bool rtr_traps_want_reads(const rtr_traps *traps);
bool rtr_traps_break_at(const rtr_traps *traps, rtr_machine *machine, uint32_t pc);
/* Watches from here on. */
void rtr_traps_arm(rtr_traps *traps, rtr_machine *machine);
void rtr_traps_note(rtr_traps *traps, const rtr_access *access);
/* For when memory may have changed with no access: a poke, or a state that was loaded. */
void rtr_traps_suspect_changes(rtr_traps *traps);
/* A watchpoint that has been set off since the last call, or NULL. */
const rtr_trap *rtr_traps_check(rtr_traps *traps, rtr_machine *machine);

#endif
