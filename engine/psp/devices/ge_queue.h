/* The queue of display lists, and the GE's interrupts. A list is drawn as soon as it can be, and what follows from
 * its end (handlers, waking threads, the next list) comes when the hardware would have got there. */
#ifndef RTR_ENGINE_PSP_DEVICES_GE_QUEUE_H
#define RTR_ENGINE_PSP_DEVICES_GE_QUEUE_H

#include "engine/psp/devices/device.h"
#include "engine/psp/gpu/ge.h"
#include "engine/psp/kernel/waits.h"

enum { PSP_GE_LIST_COUNT = 64, PSP_GE_CALLBACK_COUNT = 16, PSP_GE_STACK_DEPTH = 32, PSP_GE_FIRST_ID = 0x100 };

typedef enum psp_list_status {
    PSP_LIST_FREE,
    PSP_LIST_QUEUED,
    PSP_LIST_RUNNING,
    PSP_LIST_PAUSED,
    PSP_LIST_DONE,
} psp_list_status;

/* What a call by signal saves. */
typedef struct psp_list_frame {
    uint32_t next, offset, base;
} psp_list_frame;

typedef struct psp_list {
    psp_list_status status;
    ge_cursor cursor;
    uint32_t entry;         /* where it began or last paused, which is all that the driver knows of its position */
    uint32_t callbacks;     /* an index, or anything else for none */
    uint32_t context;       /* where to keep the GE's state while the list runs, or 0 */
    uint32_t stack_address; /* the guest's; only compared with other lists' */
    uint32_t signal;        /* a word whose effect comes at the next FINISH, or 0 */
    uint32_t depth;
    psp_list_frame stack[PSP_GE_STACK_DEPTH];
    bool started;
} psp_list;

/* PspGeCallbackData, and the registrant's gp. */
typedef struct psp_ge_callbacks {
    uint32_t signal, signal_argument, finish, finish_argument;
    uint32_t gp;
    bool used;
} psp_ge_callbacks;

typedef struct psp_ge {
    psp_list lists[PSP_GE_LIST_COUNT];
    uint8_t order[PSP_GE_LIST_COUNT]; /* of the unfinished lists */
    uint32_t queued, next_index;
    psp_ge_callbacks callbacks[PSP_GE_CALLBACK_COUNT];
    uint32_t position, offset; /* the hardware's own registers */
    uint64_t busy_until;
    bool held;            /* the head list waits for a timer, an interrupt or a handler */
    bool in_old_handler;  /* programs for early firmware see their list as paused in a suspending handler */
    uint32_t translation; /* remembered, but VRAM is never rearranged */
    uint64_t list_total, primitive_total;

    ge_engine *engine;
    rtr_column list_column, primitive_column;
} psp_ge;

extern const psp_library psp_ge_library;
extern const psp_wait_type psp_list_wait, psp_drawing_wait;
extern const psp_handler psp_ge_timer, psp_ge_interrupt, psp_ge_resume;

static inline psp_ge *psp_ge_of(psp_machine *psp)
{
    return psp_state(psp, &psp_ge_library);
}

static inline psp_list *psp_ge_head(psp_ge *ge)
{
    return ge->queued ? &ge->lists[ge->order[0]] : NULL;
}

static inline uint32_t psp_list_id(const psp_ge *ge, const psp_list *list)
{
    return PSP_GE_FIRST_ID + (uint32_t)(list - ge->lists);
}

/* Makes the head list the running one, and draws. */
void psp_ge_start(psp_machine *psp);
/* Draws as much of the running list as it can. */
void psp_ge_advance(psp_machine *psp);
/* Forgets whatever the head list was waiting for. */
void psp_ge_release(psp_machine *psp);
/* Takes a list out of the queue, and wakes those who wait for it or for all drawing. */
void psp_ge_remove(psp_machine *psp, psp_list *list, psp_list_status status);
void psp_ge_free_finished(psp_ge *ge);
void psp_ge_save_context(psp_machine *psp, uint32_t address);
void psp_ge_restore_context(psp_machine *psp, uint32_t address);

#endif
