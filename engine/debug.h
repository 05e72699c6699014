/* Watching a machine from within a frame. It is optional: see `debugger` in rtr_machine.
 *
 *     rtr_observer observer = {.step = on_step, .access = on_access, .user = &mine};
 *     machine->observer = &observer;
 *     rtr_replay_step(replay, error);        or the machine's own run_frame
 *     machine->observer = NULL;
 *
 * An observed frame does exactly what it would do unobserved, so a replay still checks it against the trace. The
 * machine stands still for as long as a callback lasts, and the debugger's functions then show it as it is. That is how
 * to stop within a frame. A frame always runs to its end: set `wake_at` to RTR_STEP_NEVER to get there at full speed.
 *
 * A place in a run is a frame and a step's number. To go back, load the state from before that frame, and run it again
 * with `wake_at` set to that number.
 */
#ifndef RTR_ENGINE_DEBUG_H
#define RTR_ENGINE_DEBUG_H

#include "engine/machine.h"

#define RTR_STEP_NEVER UINT64_MAX
#define RTR_NOT_IN_TRACE UINT32_MAX
#define RTR_NOT_IN_ROM UINT32_MAX

enum { RTR_MOST_REGISTERS = 80, RTR_THREAD_NAME = 32 };

typedef enum rtr_cpu_kind { RTR_CPU_6502, RTR_CPU_SM83, RTR_CPU_ARM, RTR_CPU_MIPS } rtr_cpu_kind;

/* An instruction that is about to run. Taking an interrupt, a DMA and the work of a system call are not steps. */
typedef struct rtr_cpu_step {
    uint64_t number; /* from 0 in each frame, counting those that were slept through */
    uint32_t pc;     /* its own address, without a pipeline's offset or the Thumb bit */
    uint32_t sp;     /* as an address: on the 6502, 0x100 + S */
    uint32_t thread; /* 0 on a machine without threads, and in the PSP's interrupt handlers */
    bool is_thumb;
} rtr_cpu_step;

/* Told after the call's last step and before the first of what it calls. A call has returned when a step is at
 * `return_pc` with `sp` restored, which replay/debug/calls.h follows. */
typedef struct rtr_call {
    uint32_t pc; /* of the call instruction, or of the one that an interrupt came before */
    uint32_t return_pc;
    uint32_t sp; /* as it will be again after the return */
    uint32_t thread;
    const char *interrupt; /* static text such as "NMI", or NULL for a call */
} rtr_call;

typedef enum rtr_actor {
    RTR_BY_INSTRUCTION,
    RTR_BY_INTERRUPT, /* the CPU pushes registers as it takes one */
    RTR_BY_DMA,
    RTR_BY_SYSTEM_CALL,
    RTR_BY_SYSTEM, /* hardware or the kernel, of its own accord */
} rtr_actor;

/* The registers are still those from before the instruction. The bytes have landed by the next step or the frame's
 * end. A system call may name more bytes than it goes on to write. */
typedef struct rtr_access {
    bool is_read;
    uint32_t address;       /* the CPU's, with mirrors folded as `fold` does; a port's for memory behind one */
    uint32_t trace_address; /* where the first byte is in the machine's regions, or RTR_NOT_IN_TRACE */
    uint32_t size;
    rtr_actor actor;
    const char *name;        /* static text for any actor but an instruction: "NMI", "DMA 3", "sceIoRead" */
    const rtr_call *waiting; /* or NULL: the system call was made earlier, here, and its thread has waited since */
} rtr_access;

/* Any callback may be NULL, and may change any field. */
struct rtr_observer {
    void (*step)(rtr_observer *observer, const rtr_cpu_step *step);
    void (*access)(rtr_observer *observer, const rtr_access *access);
    void (*call)(rtr_observer *observer, const rtr_call *call);
    void *user;
    bool wants_reads; /* instructions' reads of data too; not on the 6502 */
    uint64_t wake_at; /* nothing is told before the step with this number, and the machine may run faster until then */
    uint64_t steps;   /* kept by the machine: how many of this frame's have begun, and after it how many it had */
};

typedef struct rtr_register {
    const char *name;
    unsigned bits;
} rtr_register;

typedef struct rtr_thread {
    uint32_t id;
    char name[RTR_THREAD_NAME];
    const char *state;  /* static text: "running", "ready", "waiting" or "suspended" */
    uint32_t stack_end; /* the address after its stack */
} rtr_thread;

/* None of these changes the run. They work in a callback, and between frames on our own machines. */
struct rtr_debugger {
    rtr_cpu_kind cpu;
    /* MIPS has zero to ra, sr, lo, hi, bad, cause, pc, f0 to f31, fsr and fir, which is GDB's order. ARM has r0 to r15
     * and cpsr. Every CPU has one named "pc", which reads as a step's does. */
    const rtr_register *registers;
    size_t register_count;
    /* Thread 0 is whatever is in the CPU. False for a thread that does not exist. */
    bool (*read_registers)(rtr_machine *machine, uint32_t thread, uint32_t *values);
    /* At the CPU's addresses. Gives how many bytes could be read, up to the first that is no plain memory. */
    size_t (*read_memory)(rtr_machine *machine, uint32_t address, void *bytes, size_t size);
    /* At the trace's addresses, where the regions may be stale within a frame. NULL if they never are. */
    bool (*read_traced)(rtr_machine *machine, uint32_t trace_address, uint8_t *byte);

    /* The rest are optional. */

    /* The one address that stands for all mirrors of this one. */
    uint32_t (*fold)(rtr_machine *machine, uint32_t address);
    /* Where the code that is now at an address lies in a banked cartridge's program, or RTR_NOT_IN_ROM. */
    uint32_t (*rom_offset)(rtr_machine *machine, uint32_t address);
    /* How far the program was moved, from the addresses that it was linked at, as it was loaded. */
    uint32_t (*load_offset)(rtr_machine *machine);
    /* The threads that have started and not ended. False past the last. */
    bool (*thread_at)(rtr_machine *machine, size_t index, rtr_thread *thread);
};

/* The byte at one of the trace's addresses, as the regions have it. False where none does. */
static inline bool rtr_machine_peek(const rtr_machine *machine, uint32_t address, uint8_t *byte)
{
    for (size_t i = 0; i < machine->region_count; i++) {
        const rtr_region *region = &machine->regions[i];
        if (address - region->address < region->size) {
            *byte = ((const uint8_t *)region->bytes)[address - region->address];
            return true;
        }
    }
    return false;
}

/* For machines. Each takes an observer that is not NULL, whose `steps` the machine sets to 0 as a frame begins. */

static inline bool rtr_observer_is_awake(const rtr_observer *observer)
{
    return !observer->wake_at || observer->steps > observer->wake_at;
}

/* How many steps may run unobserved from here. The machine adds those that it runs to `steps`. */
static inline uint64_t rtr_observer_sleeps_for(const rtr_observer *observer)
{
    return observer->wake_at > observer->steps ? observer->wake_at - observer->steps : 0;
}

/* Numbers the step. */
static inline void rtr_observe_step(rtr_observer *observer, rtr_cpu_step step)
{
    step.number = observer->steps++;
    if (observer->step && rtr_observer_is_awake(observer))
        observer->step(observer, &step);
}

static inline void rtr_observe_access(rtr_observer *observer, rtr_access access)
{
    if (observer->access && rtr_observer_is_awake(observer) && (observer->wants_reads || !access.is_read))
        observer->access(observer, &access);
}

static inline void rtr_observe_call(rtr_observer *observer, rtr_call call)
{
    if (observer->call && rtr_observer_is_awake(observer))
        observer->call(observer, &call);
}

#endif
