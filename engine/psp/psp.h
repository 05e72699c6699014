/* The PSP as its libraries see it: the clock, guest memory, and stopping. The kernel's services are in kernel/. */
#ifndef RTR_ENGINE_PSP_PSP_H
#define RTR_ENGINE_PSP_PSP_H

#include "engine/psp/cpu/cpu.h"
#include "engine/psp/kernel/errors.h"
#include "engine/psp/library.h"

/* An instruction takes one cycle of the 222 MHz that pspautotests' power/freq shows, and the display runs at 59.94 Hz.
 * A duration or rate in engine/psp that names no source is our estimate, not a measurement: the tests show which calls
 * let another thread run, and seldom for how long. */
enum { PSP_CYCLES_PER_MICROSECOND = 222, PSP_FRAME_CYCLES = 3703700, PSP_FRAME_RATE = 59940 };

/* A trace must replay in every later release, so whatever a guest could notice changes only with a new revision, and a
 * replay runs the revision that its trace names. A savestate loads into any. */
typedef enum psp_revision { PSP_REVISION_1 = 1, PSP_REVISION_2, PSP_NEWEST_REVISION = PSP_REVISION_2 } psp_revision;

/* A function of the guest's for the kernel to run. */
typedef struct psp_guest_call {
    uint32_t function;
    uint32_t gp; /* 0 keeps the thread's own, or in an interrupt takes that of the function's module */
    uint32_t sp; /* 0 goes on with the stack in use */
    uint32_t arguments[PSP_MAX_ARGUMENTS];
    const psp_handler *done; /* may be NULL */
    uint32_t done_argument;
} psp_guest_call;

typedef struct psp_scheduler {
    uint32_t current; /* the running or interrupted thread; 0 while idle */
    uint32_t loaded;  /* the thread whose registers are in the CPU */
    uint64_t next_turn;
    bool reschedule; /* a better thread may be ready */
    bool dispatch_suspended;
    bool in_interrupt;
} psp_scheduler;

/* The system call in progress. Nothing here outlasts it. */
typedef struct psp_syscall {
    const psp_function *function;
    uint32_t nid;
    bool wide;
    uint32_t high_result;
    bool blocked;
    bool calls_guest;
    psp_guest_call guest_call;
} psp_syscall;

struct psp_machine {
    rtr_machine machine;
    psp_revision revision;
    psp_memory *memory;
    psp_cpu cpu;
    uint64_t cycles; /* since power-on; a call that takes time adds to it */
    uint64_t frame;  /* it began at frame * PSP_FRAME_CYCLES */
    rtr_input input;
    uint32_t sdk_version; /* as the program declared it, or 0 */
    uint32_t next_uid;
    psp_scheduler scheduler;
    psp_syscall syscall;

    rtr_writer *writer;
    rtr_warnings warnings;
    bool host_failed;
    rtr_error host_error;

    char program_path[PSP_PATH_SIZE]; /* as the guest was told */
    uint32_t program_offset;          /* what loading added to the addresses of the first module */
    rtr_region region;
    void **states;
    RTR_ARRAY(struct psp_object_list) object_lists;
    struct psp_directory *directory;
};

static inline uint64_t psp_microseconds(const psp_machine *psp)
{
    return psp->cycles / PSP_CYCLES_PER_MICROSECOND;
}

/* The cycle that is this many microseconds away. What would overflow never comes. */
static inline uint64_t psp_after(const psp_machine *psp, uint64_t microseconds)
{
    return psp->cycles + RTR_MIN(microseconds, RTR_MAX_TIME) * PSP_CYCLES_PER_MICROSECOND;
}

static inline void psp_spend(psp_machine *psp, uint32_t microseconds)
{
    psp->cycles = psp_after(psp, microseconds);
}

static inline bool psp_failed(uint32_t result)
{
    return result >> 31;
}

/* A user program's pointer must not lead into the kernel's half of the address space. */
static inline bool psp_is_user_range(uint32_t address, uint32_t size)
{
    return !((address | size | (address + size)) >> 31);
}

static inline uint64_t psp_wide(uint32_t low, uint32_t high)
{
    return (uint64_t)high << 32 | low;
}

/* For a function with a 64-bit result: `return psp_wide_result(psp, value);` */
static inline uint32_t psp_wide_result(psp_machine *psp, uint64_t value)
{
    psp->syscall.wide = true;
    psp->syscall.high_result = (uint32_t)(value >> 32);
    return (uint32_t)value;
}

/* Both stop the machine; the first reason given stands. A fault's reason gains the pc and the thread. */
RTR_PRINTF(2) void psp_exit(psp_machine *psp, const char *format, ...);
RTR_PRINTF(2) void psp_fault(psp_machine *psp, const char *format, ...);
/* The host has failed, not the guest: the frame fails with this error. NULL means that memory ran out. */
void psp_host_failure(psp_machine *psp, const rtr_error *error);
/* Names what is missing in the trace and, once, in a warning. Gives the error for the guest. */
RTR_PRINTF(2) uint32_t psp_unimplemented(psp_machine *psp, const char *format, ...);

/* Guest memory for a system call. A bad address faults the guest, as it would crash a PSP; these then give NULL or 0
 * and write nothing. To answer with an error code instead, ask psp_is_mapped first. */
const uint8_t *psp_readable(psp_machine *psp, uint32_t address, uint32_t size);
uint8_t *psp_writable(psp_machine *psp, uint32_t address, uint32_t size);
void psp_read(psp_machine *psp, uint32_t address, void *bytes, uint32_t size);
void psp_write(psp_machine *psp, uint32_t address, const void *bytes, uint32_t size);
void psp_copy(psp_machine *psp, uint32_t to, uint32_t from, uint32_t size);
void psp_fill(psp_machine *psp, uint32_t address, uint8_t value, uint32_t size);
uint32_t psp_read32(psp_machine *psp, uint32_t address);
uint64_t psp_read64(psp_machine *psp, uint32_t address);
void psp_write32(psp_machine *psp, uint32_t address, uint32_t value);
void psp_write64(psp_machine *psp, uint32_t address, uint64_t value);
/* For a result that the caller may decline with a null pointer. */
void psp_write_optional(psp_machine *psp, uint32_t address, uint32_t value);
/* Writes a struct that begins with its size, cut to the size that the guest has put there. */
void psp_write_sized(psp_machine *psp, uint32_t address, const void *bytes, uint32_t size);
/* NULL, with no fault, unless a whole string is there. */
const char *psp_text(const psp_machine *psp, uint32_t address);

static inline bool psp_is_mapped(uint32_t address, uint32_t size)
{
    return psp_memory_extent(address) >= RTR_MAX(size, 1);
}

#endif
