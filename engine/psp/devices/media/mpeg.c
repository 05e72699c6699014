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

static uint32_t construct_ring(psp_machine *psp, uint32_t address, uint32_t packets, uint32_t data, uint32_t size,
                               uint32_t callback, uint32_t callback_argument)
{
    if ((int32_t)size < 0 || (int32_t)(packets * PACKET_COST) > (int32_t)size)
        return ERROR_NO_MEMORY;
    ring made = {.capacity = packets,
                 .packet_size = PACKET_SIZE,
                 .data = data,
                 .callback = callback,
                 .callback_argument = callback_argument,
                 .data_end = data + packets * PACKET_SIZE,
                 .gp = psp->cpu.context.r[PSP_GP]};
    psp_write(psp, address, &made, sizeof made);
    return 0;
}

static uint32_t get_free_packets(psp_machine *psp, uint32_t address)
{
    ring state = read_ring(psp, address);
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
static uint32_t put_packets(psp_machine *psp, uint32_t address, uint32_t packets, uint32_t available)
{
    ring state = read_ring(psp, address);
    int32_t wanted = RTR_MIN((int32_t)packets, (int32_t)available);
    if (wanted <= 0 || !state.callback || state.written >= state.capacity || state.filled >= state.capacity)
        return 0;
    uint32_t count = RTR_MIN((uint32_t)wanted, state.capacity - RTR_MAX(state.filled, state.written));
    psp_call_guest(psp, &(psp_guest_call){
                            .function = state.callback,
                            .gp = state.gp,
                            .arguments = {state.data + state.written * PACKET_SIZE, count, state.callback_argument},
                            .done = &added_handler,
                            .done_argument = address,
                        });
    return 0;
}

static uint32_t create(psp_machine *psp, uint32_t address, uint32_t memory, uint32_t size, uint32_t ring_address)
{
    if ((int32_t)size < CONTEXT_SIZE)
        return ERROR_NO_MEMORY;
    psp_write32(psp, address, memory + HANDLE_OFFSET);
    psp_write(psp, memory + HANDLE_OFFSET, signature, sizeof signature);
    if (ring_address)
        psp_write32(psp, ring_address + (uint32_t)offsetof(ring, owner), address);
    return psp_return_after(psp, CREATE_MICROSECONDS, 0);
}

static uint32_t delete_context(psp_machine *psp, uint32_t address)
{
    if (!is_created(psp, address))
        return ERROR_NOT_CREATED;
    psp_fill(psp, psp_read32(psp, address), 0, sizeof signature);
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

PSP_ANSWER_TO(get_stream_offset, (context, header, address), read_header(psp, header, HEADER_STREAM_OFFSET, address))
PSP_ANSWER_TO(get_stream_size, (header, address), read_header(psp, header, HEADER_STREAM_SIZE, address))
PSP_ANSWER_TO(get_ring_size, (packets), packets *PACKET_COST)
PSP_ANSWER_TO(get_ring_capacity, (size), size / PACKET_COST)
PSP_ANSWER(get_context_size, CONTEXT_SIZE)
/* All of the library's state is in the guest's memory, so there is nothing to set up or take down. */
PSP_ANSWER(succeed, 0)

static const psp_function functions[] = {
    {"sceMpegInit", PSP_RUN(succeed), 0, 0, 0},
    {"sceMpegFinish", PSP_RUN(succeed), 0, 0, 0},
    {"sceMpegQueryMemSize", PSP_RUN(get_context_size), 1, 0, 0},
    {"sceMpegCreate", PSP_RUN(create), 7, 0, 0},
    {"sceMpegDelete", PSP_RUN(delete_context), 1, 0, 0},
    {"sceMpegQueryStreamOffset", PSP_RUN(get_stream_offset), 3, 0, 0},
    {"sceMpegQueryStreamSize", PSP_RUN(get_stream_size), 2, 0, 0},
    {"sceMpegRingbufferQueryMemSize", PSP_RUN(get_ring_size), 1, 0, 0},
    {"sceMpegRingbufferQueryPackNum", PSP_RUN(get_ring_capacity), 1, 0, 0},
    {"sceMpegRingbufferConstruct", PSP_RUN(construct_ring), 6, 0, 0},
    {"sceMpegRingbufferDestruct", PSP_RUN(succeed), 1, 0, 0},
    {"sceMpegRingbufferAvailableSize", PSP_RUN(get_free_packets), 1, 0, 0},
    {"sceMpegRingbufferPut", PSP_RUN(put_packets), 3, PSP_IN_THREAD, 0},
    {0},
};

const psp_library psp_mpeg_library = {
    .name = "mpeg",
    .functions = functions,
    .handlers = (const psp_handler *const[]){&added_handler, NULL},
};
