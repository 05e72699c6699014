/* Threads and the scheduler. The best priority (the lowest number) runs, and among equals whoever became ready first.
 * Nothing is time-sliced, and a switch happens only after the system call, timer or interrupt that caused it. */
#ifndef RTR_ENGINE_PSP_KERNEL_THREADS_H
#define RTR_ENGINE_PSP_KERNEL_THREADS_H

#include "engine/psp/kernel/objects.h"

#define PSP_THREAD_USER 0x80000000U

enum {
    PSP_THREAD_VFPU = 0x4000,
    PSP_THREAD_NO_FILL = 0x100000,
    PSP_THREAD_CLEAR_STACK = 0x200000,
    PSP_THREAD_LOW_STACK = 0x400000,

    PSP_BEST_PRIORITY = 0x08,
    PSP_DEFAULT_PRIORITY = 0x20,
    PSP_WORST_PRIORITY = 0x77,
    PSP_DEFAULT_STACK_SIZE = 256 << 10,
};

typedef struct psp_thread {
    psp_object object;
    psp_context context; /* stale while it is in the CPU: use psp_thread_context */
    uint32_t entry;
    uint32_t gp;
    uint32_t stack;
    uint32_t stack_size;
    uint32_t initial_priority;
    uint32_t priority;
    uint32_t exit_status;
    uint32_t wakeups;
    uint32_t wait; /* the uid of the psp_wait that blocks it, or 0 */
    uint64_t turn; /* its place among ready threads of one priority */
    uint64_t run_cycles;
    bool started;
    bool suspended;
    bool callbacks_due;
    /* A module's start or stop function: the thread is deleted when it ends, after `ended` has had its exit status. */
    bool temporary;
    const psp_handler *ended;
    uint32_t ended_argument;
} psp_thread;

typedef struct psp_thread_desc {
    const char *name;
    uint32_t entry;
    uint32_t priority;
    uint32_t stack_size;
    uint32_t attributes;
    uint32_t gp;
} psp_thread_desc;

extern const psp_object_type psp_thread_object;
extern const psp_field psp_context_fields[];

/* NULL when there is no memory for its stack. */
psp_thread *psp_thread_create(psp_machine *psp, const psp_thread_desc *desc);
/* The bytes, which may be NULL, are copied to its stack. */
void psp_thread_start(psp_machine *psp, psp_thread *thread, const void *argument, uint32_t size);
/* Makes it dormant, releases what it holds and wakes those who wait for its end. May delete a temporary thread. */
void psp_thread_end(psp_machine *psp, psp_thread *thread, uint32_t exit_status);
/* The same, for a thread that ends itself, and so cannot leave an error code as its status. */
void psp_thread_exit(psp_machine *psp, psp_thread *thread, uint32_t exit_status);
void psp_thread_delete(psp_machine *psp, psp_thread *thread);

/* NULL in an interrupt handler and while idle. */
psp_thread *psp_current_thread(psp_machine *psp);
/* Its uid, or 0. */
uint32_t psp_current_uid(const psp_machine *psp);
/* As system calls name threads: 0 is the caller. */
psp_thread *psp_thread_find(psp_machine *psp, uint32_t uid);
/* For calls that cannot apply to their caller. Gives 0 or the error. */
uint32_t psp_other_thread(psp_machine *psp, uint32_t uid, psp_thread **thread);
psp_context *psp_thread_context(psp_machine *psp, psp_thread *thread);
/* Puts it last among the ready threads of its priority, and has the scheduler look again. */
void psp_thread_queue(psp_machine *psp, psp_thread *thread);
bool psp_thread_can_run(const psp_thread *thread);

static inline bool psp_is_user_priority(uint32_t priority)
{
    return priority >= PSP_BEST_PRIORITY && priority <= PSP_WORST_PRIORITY;
}

/* Chooses what runs next. Gives false when nothing can. */
bool psp_dispatch(psp_machine *psp);
/* Moves the CPU's registers back to their thread. */
void psp_unload_thread(psp_machine *psp);

#endif
