/* Messages stay in the program's memory, linked in a ring through their first words. The kernel knows the last. */
#include "engine/psp/kernel/waits.h"

enum { BY_MESSAGE_PRIORITY = 0x400, ALLOWED_ATTRIBUTES = PSP_ATTRIBUTES_COMMON | BY_MESSAGE_PRIORITY };
enum { PRIORITY_OFFSET = 4, HEADER_SIZE = 8, STEP_CYCLES = 8 };

typedef struct mailbox {
    psp_object object;
    uint32_t last;
    uint32_t count;
} mailbox;

static const psp_field fields[] = {PSP_NUMBER(mailbox, last), PSP_NUMBER(mailbox, count), {0}};

static const psp_object_type mailbox_object = {"mailbox", sizeof(mailbox), fields, PSP_ID_MAILBOX};

/* data[0] is where the message's address goes. */
static const psp_wait_type mailbox_wait = {"mailbox", PSP_WAIT_MAILBOX, NULL};

static uint32_t create_mailbox(psp_machine *psp, uint32_t name, uint32_t attributes)
{
    uint32_t result;
    psp_create_named(psp, &mailbox_object, name, attributes, ALLOWED_ATTRIBUTES, &result);
    return result;
}

static uint32_t delete_mailbox(psp_machine *psp, uint32_t uid)
{
    return psp_delete_awaited(psp, &mailbox_object, &mailbox_wait, uid) ? 0 : PSP_ERROR_UNKNOWN_MAILBOX;
}

static uint8_t priority_of(psp_machine *psp, uint32_t message)
{
    return (uint8_t)psp_read32(psp, message + PRIORITY_OFFSET);
}

static uint32_t queue_message(psp_machine *psp, mailbox *box, uint32_t message)
{
    bool by_priority = box->object.attributes & BY_MESSAGE_PRIORITY;
    uint32_t overtaken_after = 0;
    uint32_t previous = box->last;
    for (uint32_t i = 0; i < RTR_MIN(box->count, PSP_RAM_SIZE / HEADER_SIZE); i++) {
        uint32_t next = psp_read32(psp, previous);
        if (next == message)
            return PSP_ERROR_MESSAGE_QUEUED;
        if (!psp_is_mapped(next, HEADER_SIZE))
            return PSP_ERROR_ILLEGAL_ADDRESS;
        if (by_priority && !overtaken_after && priority_of(psp, message) < priority_of(psp, next))
            overtaken_after = previous;
        previous = next;
        psp->cycles += STEP_CYCLES;
    }
    previous = box->count ? box->last : message;
    if (overtaken_after)
        previous = overtaken_after;
    psp_write32(psp, message, psp_read32(psp, previous));
    psp_write32(psp, previous, message);
    if (!overtaken_after)
        box->last = message;
    box->count++;
    return 0;
}

static uint32_t send_message(psp_machine *psp, uint32_t uid, uint32_t message)
{
    mailbox *box = psp_object_find(psp, &mailbox_object, uid);
    if (!box)
        return PSP_ERROR_UNKNOWN_MAILBOX;
    psp_wait *wait = psp_first_waiter(psp, &mailbox_wait, uid, psp_by_priority(&box->object));
    if (!wait)
        return queue_message(psp, box, message);
    psp_write32(psp, wait->data[0], message);
    psp_wake(psp, wait, 0);
    return 0;
}

static uint32_t poll_mailbox(psp_machine *psp, uint32_t uid, uint32_t result_address)
{
    mailbox *box = psp_object_find(psp, &mailbox_object, uid);
    if (!box)
        return PSP_ERROR_UNKNOWN_MAILBOX;
    if (!box->count)
        return PSP_ERROR_MAILBOX_EMPTY;
    uint32_t first = psp_read32(psp, box->last);
    if (!psp_is_mapped(first, HEADER_SIZE))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    if (first == box->last && box->count > 1)
        return PSP_ERROR_MESSAGE_QUEUED;
    psp_write32(psp, box->last, psp_read32(psp, first));
    if (first == box->last)
        box->last = 0;
    box->count--;
    psp_write32(psp, result_address, first);
    return 0;
}

static uint32_t receive_message(psp_machine *psp, uint32_t uid, uint32_t result_address, uint32_t timeout_address)
{
    uint32_t result = poll_mailbox(psp, uid, result_address);
    if (result != PSP_ERROR_MAILBOX_EMPTY)
        return result;
    return psp_block(
        psp,
        &(psp_wait){.type = &mailbox_wait, .id = uid, .timeout_address = timeout_address, .data = {result_address}});
}

static uint32_t cancel_mailbox(psp_machine *psp, uint32_t uid, uint32_t count_address)
{
    if (!psp_object_find(psp, &mailbox_object, uid))
        return PSP_ERROR_UNKNOWN_MAILBOX;
    return psp_cancel_waits(psp, &mailbox_wait, uid, count_address);
}

static uint32_t refer_mailbox(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const mailbox *box = psp_object_find(psp, &mailbox_object, uid);
    if (!box)
        return PSP_ERROR_UNKNOWN_MAILBOX;
    return PSP_WRITE_STATUS(psp, address, &box->object, psp_count_waiters(psp, &mailbox_wait, uid), box->count,
                            box->last ? psp_read32(psp, box->last) : 0);
}

static const psp_function functions[] = {
    {"sceKernelCreateMbx", PSP_RUN(create_mailbox), 3, PSP_IN_THREAD, 0},
    {"sceKernelDeleteMbx", PSP_RUN(delete_mailbox), 1, PSP_IN_THREAD, 0},
    {"sceKernelSendMbx", PSP_RUN(send_message), 2, 0, 0},
    {"sceKernelPollMbx", PSP_RUN(poll_mailbox), 2, 0, 0},
    {"sceKernelReceiveMbx", PSP_RUN(receive_message), 3, PSP_WAITS, 0},
    {"sceKernelReceiveMbxCB", PSP_RUN(receive_message), 3, PSP_WAITS_CB, 0},
    {"sceKernelCancelReceiveMbx", PSP_RUN(cancel_mailbox), 2, 0, 0},
    {"sceKernelReferMbxStatus", PSP_RUN(refer_mailbox), 2, 0, 0},
    {0},
};

const psp_library psp_mailboxes_library = {
    .name = "mailboxes",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&mailbox_object, NULL},
    .wait_types = (const psp_wait_type *const[]){&mailbox_wait, NULL},
};
