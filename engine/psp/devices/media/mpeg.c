/* sceMpeg up to the decoder: the ring of packets that a program fills, and the header of a PSMF movie. */
#include "engine/psp/devices/device.h"
#include "engine/psp/kernel/guest_calls.h"
#include "engine/psp/kernel/waits.h"

#define ERROR_NO_MEMORY 0x80610022U
#define ERROR_BAD_VALUE 0x806101feU
#define ERROR_NOT_CREATED 0x80618009U

enum { PACKET_SIZE = 2048, PACKET_COST = PACKET_SIZE + 104, CONTEXT_SIZE = 0x10000, CREATE_MICROSECONDS = 1000 };

/* Where the handle points within the context's memory. */
enum { HANDLE_OFFSET = 0x30 };
enum { HEADER_STREAM_OFFSET = 8, HEADER_STREAM_SIZE = 12 };

/* SceMpegRingbuffer, which lives in the guest's memory. */
typedef struct ring {
    uint32_t capacity, read, written, filled, packet_size;
    uint32_t data, callback, callback_argument, data_end;
    uint32_t reserved, owner, gp;
} ring;

static const char signature[] = "LIBMPEG\0"
                                "001";

static ring read_ring(psp_machine *psp, uint32_t address)
{
    ring result = {0};
    psp_read(psp, address, &result, sizeof result);
    return result;
}

static bool is_created(psp_machine *psp, uint32_t handle_address)
{
    const char *text = psp_is_mapped(handle_address, 4) ? psp_text(psp, psp_read32(psp, handle_address)) : NULL;
    return text && strcmp(text, signature) == 0;
}

static uint32_t construct_ring(psp_machine *psp, const uint32_t *arguments)
{
    if ((int32_t)arguments[3] < 0 || (int32_t)(arguments[1] * PACKET_COST) > (int32_t)arguments[3])
        return ERROR_NO_MEMORY;
    ring made = {.capacity = arguments[1],
                 .packet_size = PACKET_SIZE,
                 .data = arguments[2],
                 .callback = arguments[4],
                 .callback_argument = arguments[5],
                 .data_end = arguments[2] + arguments[1] * PACKET_SIZE,
                 .gp = psp->cpu.context.r[PSP_GP]};
    psp_write(psp, arguments[0], &made, sizeof made);
    return 0;
}

static uint32_t get_free_packets(psp_machine *psp, const uint32_t *arguments)
{
    ring state = read_ring(psp, arguments[0]);
    return is_created(psp, state.owner) ? state.capacity - state.filled : ERROR_NOT_CREATED;
}

static void count_added(psp_machine *psp, uint32_t address, uint32_t added)
{
    ring state = read_ring(psp, address);
    if ((int32_t)added > 0 && state.capacity) {
        state.filled += added;
        state.written = (state.written + added) % state.capacity;
        psp_write(psp, address, &state, sizeof state);
    }
    psp_set_result(psp, added);
}

static const psp_handler added_handler = {"packets added", count_added};

/* Asks the program's callback for as many packets as fit before the ring's end. */
static uint32_t put_packets(psp_machine *psp, const uint32_t *arguments)
{
    ring state = read_ring(psp, arguments[0]);
    int32_t wanted = RTR_MIN((int32_t)arguments[1], (int32_t)arguments[2]);
    if (wanted <= 0 || !state.callback || state.written >= state.capacity || state.filled >= state.capacity)
        return 0;
    uint32_t count = RTR_MIN((uint32_t)wanted, state.capacity - RTR_MAX(state.filled, state.written));
    psp_call_guest(psp, &(psp_guest_call){
                            .function = state.callback,
                            .gp = state.gp,
                            .arguments = {state.data + state.written * PACKET_SIZE, count, state.callback_argument},
                            .done = &added_handler,
                            .done_argument = arguments[0],
                        });
    return 0;
}

static uint32_t create(psp_machine *psp, const uint32_t *arguments)
{
    if ((int32_t)arguments[2] < CONTEXT_SIZE)
        return ERROR_NO_MEMORY;
    psp_write32(psp, arguments[0], arguments[1] + HANDLE_OFFSET);
    psp_write(psp, arguments[1] + HANDLE_OFFSET, signature, sizeof signature);
    if (arguments[3])
        psp_write32(psp, arguments[3] + (uint32_t)offsetof(ring, owner), arguments[0]);
    return psp_return_after(psp, CREATE_MICROSECONDS, 0);
}

static uint32_t delete_context(psp_machine *psp, const uint32_t *arguments)
{
    if (!is_created(psp, arguments[0]))
        return ERROR_NOT_CREATED;
    psp_fill(psp, psp_read32(psp, arguments[0]), 0, sizeof signature);
    return psp_return_after(psp, CREATE_MICROSECONDS, 0);
}

/* The header's numbers are big-endian, and count whole packets. */
static uint32_t read_header(psp_machine *psp, uint32_t header, uint32_t field, uint32_t result_address)
{
    const uint8_t *magic = psp_readable(psp, header, 4);
    uint32_t value = __builtin_bswap32(psp_read32(psp, header + field));
    bool good = magic && memcmp(magic, "PSMF", 4) == 0 && value % PACKET_SIZE == 0;
    psp_write32(psp, result_address, good ? value : 0);
    return good ? 0 : ERROR_BAD_VALUE;
}

PSP_ANSWER(get_stream_offset, read_header(psp, arguments[1], HEADER_STREAM_OFFSET, arguments[2]))
PSP_ANSWER(get_stream_size, read_header(psp, arguments[0], HEADER_STREAM_SIZE, arguments[1]))
PSP_ANSWER(get_ring_size, arguments[0] * PACKET_COST)
PSP_ANSWER(get_ring_capacity, arguments[0] / PACKET_COST)
PSP_ANSWER(get_context_size, CONTEXT_SIZE)
/* All of the library's state is in the guest's memory, so there is nothing to set up or take down. */
PSP_ANSWER(succeed, 0)

static const psp_function functions[] = {
    {"sceMpegInit", succeed, 0, 0, 0},
    {"sceMpegFinish", succeed, 0, 0, 0},
    {"sceMpegQueryMemSize", get_context_size, 1, 0, 0},
    {"sceMpegCreate", create, 7, 0, 0},
    {"sceMpegDelete", delete_context, 1, 0, 0},
    {"sceMpegQueryStreamOffset", get_stream_offset, 3, 0, 0},
    {"sceMpegQueryStreamSize", get_stream_size, 2, 0, 0},
    {"sceMpegRingbufferQueryMemSize", get_ring_size, 1, 0, 0},
    {"sceMpegRingbufferQueryPackNum", get_ring_capacity, 1, 0, 0},
    {"sceMpegRingbufferConstruct", construct_ring, 6, 0, 0},
    {"sceMpegRingbufferDestruct", succeed, 1, 0, 0},
    {"sceMpegRingbufferAvailableSize", get_free_packets, 1, 0, 0},
    {"sceMpegRingbufferPut", put_packets, 3, PSP_IN_THREAD, 0},
    {0},
};

const psp_library psp_mpeg_library = {
    .name = "mpeg",
    .functions = functions,
    .handlers = (const psp_handler *const[]){&added_handler, NULL},
};
