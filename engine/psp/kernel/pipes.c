/* Message pipes: streams of bytes, which go straight from thread to thread when one is waiting, else through a buffer.
 */
#include "engine/psp/kernel/partitions.h"
#include "engine/psp/kernel/pools.h"
#include "engine/psp/kernel/waits.h"

enum { RECEIVERS_BY_PRIORITY = 0x1000, BYTES_PER_CYCLE = 2 };
enum { ALLOWED_ATTRIBUTES = PSP_ATTRIBUTES_COMMON | RECEIVERS_BY_PRIORITY | PSP_POOL_HIGH_MEMORY };

/* A timeout this short is over before the kernel has put its thread to sleep. */
enum { MOOT_TIMEOUT = 2 };

enum { MODE_WHOLE, MODE_ANY_PART };

/* A transfer is these words, which are also the data of its wait. */
enum { ADDRESS, SIZE, MODE, COUNT_ADDRESS, DONE };

typedef struct message_pipe {
    psp_object object;
    uint32_t buffer;
    uint32_t size;
    uint32_t used; /* from the buffer's start */
} message_pipe;

static const psp_field fields[] = {
    PSP_NUMBER(message_pipe, buffer), PSP_NUMBER(message_pipe, size), PSP_NUMBER(message_pipe, used), {0}};

static const psp_object_type pipe_object = {"message pipe", sizeof(message_pipe), fields, PSP_ID_PIPE};

static void serve_rest(psp_machine *psp, const psp_wait *left);

static const psp_wait_type send_wait = {"room in pipe", PSP_WAIT_PIPE, serve_rest};
static const psp_wait_type receive_wait = {"data in pipe", PSP_WAIT_PIPE, NULL};

static psp_wait *first_in_line(psp_machine *psp, const message_pipe *pipe, const psp_wait_type *side)
{
    uint32_t by_priority = side == &send_wait ? PSP_ATTRIBUTE_PRIORITY : RECEIVERS_BY_PRIORITY;
    return psp_first_waiter(psp, side, pipe->object.uid, pipe->object.attributes & by_priority);
}

static uint32_t left_of(const uint32_t *transfer)
{
    return transfer[SIZE] - transfer[DONE];
}

static bool is_over(const uint32_t *transfer)
{
    return !left_of(transfer) || (transfer[MODE] == MODE_ANY_PART && transfer[DONE]);
}

/* Gives the address of the bytes that it counts as done. */
static uint32_t advance(psp_machine *psp, uint32_t *transfer, uint32_t count)
{
    transfer[DONE] += count;
    psp_write_optional(psp, transfer[COUNT_ADDRESS], transfer[DONE]);
    psp->cycles += RTR_MIN(count, PSP_RAM_SIZE) / BYTES_PER_CYCLE;
    return transfer[ADDRESS] + transfer[DONE] - count;
}

static void meet_waiters(psp_machine *psp, const message_pipe *pipe, const psp_wait_type *side, uint32_t *transfer)
{
    for (psp_wait *wait; left_of(transfer) && (wait = first_in_line(psp, pipe, side));) {
        uint32_t count = RTR_MIN(left_of(transfer), left_of(wait->data));
        uint32_t ours = advance(psp, transfer, count);
        uint32_t theirs = advance(psp, wait->data, count);
        psp_copy(psp, side == &send_wait ? ours : theirs, side == &send_wait ? theirs : ours, count);
        if (is_over(wait->data))
            psp_wake(psp, wait, 0);
    }
}

/* A message that must go whole enters the buffer only when all that is left of it fits. */
static void fill_buffer(psp_machine *psp, message_pipe *pipe, uint32_t *transfer)
{
    uint32_t count = RTR_MIN(left_of(transfer), pipe->size - pipe->used);
    if (transfer[MODE] == MODE_WHOLE && count < left_of(transfer))
        return;
    psp_copy(psp, pipe->buffer + pipe->used, advance(psp, transfer, count), count);
    pipe->used += count;
}

static void drain_buffer(psp_machine *psp, message_pipe *pipe, uint32_t *transfer)
{
    uint32_t count = RTR_MIN(left_of(transfer), pipe->used);
    psp_copy(psp, advance(psp, transfer, count), pipe->buffer, count);
    pipe->used -= count;
    psp_copy(psp, pipe->buffer, pipe->buffer + count, count ? pipe->used : 0);
}

static void serve_senders(psp_machine *psp, message_pipe *pipe)
{
    for (psp_wait *wait; (wait = first_in_line(psp, pipe, &send_wait));) {
        fill_buffer(psp, pipe, wait->data);
        if (!is_over(wait->data))
            return;
        psp_wake(psp, wait, 0);
    }
}

static void serve_rest(psp_machine *psp, const psp_wait *left)
{
    message_pipe *pipe = psp_object_find(psp, &pipe_object, left->id);
    if (pipe)
        serve_senders(psp, pipe);
}

/* How much a newcomer on this side could move without waiting. */
static uint64_t capacity_for(psp_machine *psp, const message_pipe *pipe, const psp_wait_type *side)
{
    if (first_in_line(psp, pipe, side))
        return 0;
    uint64_t total = side == &send_wait ? pipe->size - pipe->used : pipe->used;
    const psp_wait *wait =
        psp_first_waiter(psp, side == &send_wait ? &receive_wait : &send_wait, pipe->object.uid, false);
    for (; wait; wait = psp_next_waiter(psp, wait, false))
        total += left_of(wait->data);
    return total;
}

static void move_bytes(psp_machine *psp, message_pipe *pipe, const psp_wait_type *side, uint32_t *transfer)
{
    psp_write_optional(psp, transfer[COUNT_ADDRESS], 0);
    if (first_in_line(psp, pipe, side))
        return;
    if (side == &send_wait) {
        meet_waiters(psp, pipe, &receive_wait, transfer);
        fill_buffer(psp, pipe, transfer);
    } else {
        drain_buffer(psp, pipe, transfer);
        meet_waiters(psp, pipe, &send_wait, transfer);
        serve_senders(psp, pipe);
    }
}

static uint32_t use_pipe(psp_machine *psp, uint32_t uid, uint32_t bytes, uint32_t size, uint32_t mode,
                         uint32_t count_address, uint32_t timeout_address, const psp_wait_type *side, bool may_wait)
{
    psp_wait wait = {
        .type = side, .id = uid, .timeout_address = timeout_address, .data = {bytes, size, mode, count_address}};
    uint32_t *transfer = wait.data;
    uint32_t refusal = side == &send_wait ? PSP_ERROR_PIPE_FULL : PSP_ERROR_PIPE_EMPTY;
    if (!psp_is_user_range(transfer[ADDRESS], transfer[SIZE]))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    if (transfer[MODE] > MODE_ANY_PART)
        return PSP_ERROR_ILLEGAL_MODE;
    if (may_wait && psp_check_can_wait(psp))
        return psp_check_can_wait(psp);
    message_pipe *pipe = psp_object_find(psp, &pipe_object, wait.id);
    if (!pipe)
        return PSP_ERROR_UNKNOWN_PIPE;
    if (pipe->size && transfer[SIZE] > pipe->size)
        return PSP_ERROR_ILLEGAL_SIZE;
    if (!may_wait && transfer[MODE] == MODE_WHOLE && capacity_for(psp, pipe, side) < transfer[SIZE])
        return refusal;
    move_bytes(psp, pipe, side, transfer);
    if (is_over(transfer))
        return 0;
    if (wait.timeout_address && psp_read32(psp, wait.timeout_address) <= MOOT_TIMEOUT)
        psp_write32(psp, wait.timeout_address, 0);
    return may_wait ? psp_block(psp, &wait) : refusal;
}

static uint32_t send_bytes(psp_machine *psp, uint32_t uid, uint32_t bytes, uint32_t size, uint32_t mode,
                           uint32_t count_address, uint32_t timeout_address)
{
    return use_pipe(psp, uid, bytes, size, mode, count_address, timeout_address, &send_wait, true);
}

static uint32_t try_to_send(psp_machine *psp, uint32_t uid, uint32_t bytes, uint32_t size, uint32_t mode,
                            uint32_t count_address)
{
    return use_pipe(psp, uid, bytes, size, mode, count_address, 0, &send_wait, false);
}

static uint32_t receive_bytes(psp_machine *psp, uint32_t uid, uint32_t bytes, uint32_t size, uint32_t mode,
                              uint32_t count_address, uint32_t timeout_address)
{
    return use_pipe(psp, uid, bytes, size, mode, count_address, timeout_address, &receive_wait, true);
}

static uint32_t try_to_receive(psp_machine *psp, uint32_t uid, uint32_t bytes, uint32_t size, uint32_t mode,
                               uint32_t count_address)
{
    return use_pipe(psp, uid, bytes, size, mode, count_address, 0, &receive_wait, false);
}

static uint32_t create_pipe(psp_machine *psp, uint32_t name, uint32_t partition, uint32_t attributes, uint32_t size)
{
    psp_pool_home home = {name, partition, attributes};
    uint32_t result = psp_check_pool(psp, home, ALLOWED_ATTRIBUTES);
    if (result)
        return result;
    uint32_t buffer;
    message_pipe *pipe = psp_create_pool(psp, &pipe_object, home, size, 0, &buffer);
    if (!pipe)
        return PSP_ERROR_NO_MEMORY;
    pipe->buffer = buffer;
    pipe->size = size;
    return pipe->object.uid;
}

static uint32_t delete_pipe(psp_machine *psp, uint32_t uid)
{
    const message_pipe *pipe = psp_object_find(psp, &pipe_object, uid);
    if (!pipe)
        return PSP_ERROR_UNKNOWN_PIPE;
    psp_release(psp, pipe->buffer);
    psp_wake_all(psp, &send_wait, uid, PSP_ERROR_WAIT_DELETED);
    psp_delete_awaited(psp, &pipe_object, &receive_wait, uid);
    return 0;
}

static uint32_t cancel_pipe(psp_machine *psp, uint32_t uid, uint32_t senders_address, uint32_t receivers_address)
{
    message_pipe *pipe = psp_object_find(psp, &pipe_object, uid);
    if (!pipe)
        return PSP_ERROR_UNKNOWN_PIPE;
    pipe->used = 0;
    psp_cancel_waits(psp, &send_wait, uid, senders_address);
    return psp_cancel_waits(psp, &receive_wait, uid, receivers_address);
}

static uint32_t refer_pipe(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const message_pipe *pipe = psp_object_find(psp, &pipe_object, uid);
    if (!pipe)
        return PSP_ERROR_UNKNOWN_PIPE;
    return PSP_WRITE_STATUS(psp, address, &pipe->object, pipe->size, pipe->size - pipe->used,
                            psp_count_waiters(psp, &send_wait, uid), psp_count_waiters(psp, &receive_wait, uid));
}

static const psp_function functions[] = {
    {"sceKernelCreateMsgPipe", PSP_RUN(create_pipe), 5, PSP_IN_THREAD, 0},
    {"sceKernelDeleteMsgPipe", PSP_RUN(delete_pipe), 1, PSP_IN_THREAD, 0},
    {"sceKernelSendMsgPipe", PSP_RUN(send_bytes), 6, 0, 0},
    {"sceKernelSendMsgPipeCB", PSP_RUN(send_bytes), 6, PSP_CALLBACKS, 0},
    {"sceKernelTrySendMsgPipe", PSP_RUN(try_to_send), 5, 0, 0},
    {"sceKernelReceiveMsgPipe", PSP_RUN(receive_bytes), 6, 0, 0},
    {"sceKernelReceiveMsgPipeCB", PSP_RUN(receive_bytes), 6, PSP_CALLBACKS, 0},
    {"sceKernelTryReceiveMsgPipe", PSP_RUN(try_to_receive), 5, 0, 0},
    {"sceKernelCancelMsgPipe", PSP_RUN(cancel_pipe), 3, 0, 0},
    {"sceKernelReferMsgPipeStatus", PSP_RUN(refer_pipe), 2, 0, 0},
    {0},
};

const psp_library psp_pipes_library = {
    .name = "pipes",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&pipe_object, NULL},
    .wait_types = (const psp_wait_type *const[]){&send_wait, &receive_wait, NULL},
};
