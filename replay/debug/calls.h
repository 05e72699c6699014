/* Call stacks. The calls that an observer has seen are certain. Those made before it began to look are read from the
 * stack, where old data can pass for a return address, so they are marked as inferred.
 *
 *     rtr_calls_enter(&calls, call);        in the observer's `call`
 *     rtr_calls_follow(&calls, step);       in its `step`
 *     rtr_calls_backtrace(&calls, machine, step, &backtrace);
 */
#ifndef RTR_REPLAY_DEBUG_CALLS_H
#define RTR_REPLAY_DEBUG_CALLS_H

#include "engine/debug.h"
#include "trace/symbols/symbols.h"

enum { RTR_MOST_LEVELS = 32 };

typedef struct rtr_level {
    uint32_t pc; /* the instruction itself at the first level, and then each call's */
    uint32_t rom_offset;
    const char *interrupt; /* the one that came before this instruction, or NULL */
    bool is_inferred;
    bool is_stub; /* the way into a system call, whose line says nothing */
} rtr_level;

/* Innermost first. */
typedef struct rtr_backtrace {
    rtr_level levels[RTR_MOST_LEVELS];
    size_t count;
} rtr_backtrace;

/* A build's symbols, which make inference surer: see replay/debug/source.h. The zero value has none. */
typedef struct rtr_source_map {
    const rtr_symbols *symbols;
    uint32_t rom_start; /* where the content's file has the byte at ROM offset 0 */
} rtr_source_map;

typedef struct rtr_open_call {
    rtr_call call;
    uint32_t rom_offset;
} rtr_open_call;

/* Set the first two, and zero the rest. Free `open.items`. */
typedef struct rtr_calls {
    rtr_cpu_kind cpu;
    rtr_source_map source;
    RTR_ARRAY(rtr_open_call) open; /* of all threads, in the order made */
    bool out_of_memory;
} rtr_calls;

void rtr_calls_enter(rtr_calls *calls, const rtr_call *call, uint32_t rom_offset);
/* Drops the calls that have returned by this step, or whose stack has been given up. */
void rtr_calls_follow(rtr_calls *calls, const rtr_cpu_step *step);
/* Appends the calls that were seen. Gives the outermost, or NULL. */
const rtr_call *rtr_calls_list(const rtr_calls *calls, uint32_t thread, rtr_backtrace *backtrace);
/* The whole stack of a machine that is at this step. With no calls seen, it serves for any thread, or after a fault. */
void rtr_calls_backtrace(const rtr_calls *calls, rtr_machine *machine, const rtr_cpu_step *step,
                         rtr_backtrace *backtrace);

/* RTR_NOT_IN_ROM on a machine without banks. */
uint32_t rtr_rom_offset_of(rtr_machine *machine, uint32_t address);

/* For calls.c: appends the callers of the last level, where the stack pointer was `sp`. `link` is the register that
 * holds a return address, or 0 if it has been used since. */
void rtr_unwind(rtr_machine *machine, rtr_source_map source, uint32_t sp, uint32_t link, rtr_backtrace *backtrace);

#endif
