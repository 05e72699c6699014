/* sceMp3 up to the decoder: handles, the ring that a program fills, and MPEG audio frames. A frame gives silence. */
#include "engine/psp/devices/device.h"
#include "engine/psp/kernel/waits.h"

#define ERROR_BAD_HANDLE 0x80671001U
#define ERROR_BAD_ADDRESS 0x80671002U
#define ERROR_BAD_SIZE 0x80671003U
#define ERROR_NO_STREAM 0x80671102U
#define ERROR_NOT_READY 0x80671103U
#define ERROR_NO_HANDLE_LEFT 0x80671201U
#define ERROR_VERSION 0x80671301U
#define ERROR_SAMPLE_RATE 0x80671302U
#define ERROR_NO_DATA 0x80671402U
#define ERROR_BAD_FRAME 0x807f00fdU

enum { HANDLE_COUNT = 2, LEAST_BUFFER = 8192, WORK_AREA = 1472, LONGEST_FRAME = 1440, HEADER_SIZE = 4 };
enum { FRAME_SAMPLES = 1152, PAIR_SIZE = 4, OUTPUT_SIZE = FRAME_SAMPLES * PAIR_SIZE, ENGINE_MICROSECONDS = 500 };
enum { MPEG_2_5, MPEG_RESERVED, MPEG_2, MPEG_1 };

typedef struct frame {
    uint32_t version, kilobits, rate, channels, samples, size;
} frame;

typedef struct stream {
    bool reserved, ready;
    uint32_t start, end;
    uint32_t ring, ring_size, output; /* no ring: the program hands over single frames */
    uint32_t write_position, write_offset, read_position, read_offset;
    uint32_t room; /* grows by half the ring at a time */
    uint32_t loops, samples_done, outputs;
    uint32_t header;
} stream;

typedef struct mp3 {
    bool started;
    stream streams[HANDLE_COUNT];
} mp3;

static const psp_field stream_fields[] = {PSP_BOOL(stream, reserved),
                                          PSP_BOOL(stream, ready),
                                          PSP_NUMBER(stream, start),
                                          PSP_NUMBER(stream, end),
                                          PSP_NUMBER(stream, ring),
                                          PSP_NUMBER(stream, ring_size),
                                          PSP_NUMBER(stream, output),
                                          PSP_NUMBER(stream, write_position),
                                          PSP_NUMBER(stream, write_offset),
                                          PSP_NUMBER(stream, read_position),
                                          PSP_NUMBER(stream, read_offset),
                                          PSP_NUMBER(stream, room),
                                          PSP_NUMBER(stream, loops),
                                          PSP_NUMBER(stream, samples_done),
                                          PSP_NUMBER(stream, outputs),
                                          PSP_NUMBER(stream, header),
                                          {0}};

extern const psp_library psp_mp3_library;

static mp3 *mp3_of(psp_machine *psp)
{
    return psp_state(psp, &psp_mp3_library);
}

static bool has_sync(uint32_t header)
{
    return header >> 21 == 0x7ff;
}

/* All zero for what is not a frame of layer III. */
static frame parse_header(uint32_t header)
{
    /* The frame header of ISO/IEC 13818-3 and 11172-3. */
    static const uint16_t kilobits[2][16] = {{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
                                             {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}};
    static const uint32_t rates[4] = {44100, 48000, 32000};
    uint32_t version = header >> 19 & 3;
    frame result = {.version = version,
                    .kilobits = kilobits[version == MPEG_1][header >> 12 & 15],
                    .rate = rates[header >> 10 & 3] >> (version == MPEG_1   ? 0
                                                        : version == MPEG_2 ? 1
                                                                            : 2),
                    .channels = (header >> 6 & 3) == 3 ? 1 : 2,
                    .samples = version == MPEG_1 ? FRAME_SAMPLES : FRAME_SAMPLES / 2};
    if (!has_sync(header) || (header >> 17 & 3) != 1 || !result.kilobits || !result.rate)
        return (frame){0};
    result.size = result.samples / 8 * result.kilobits * 1000 / result.rate + (header >> 9 & 1);
    return result;
}

/* These two give NULL and the error, or else the stream and 0. */
static stream *find_ring(psp_machine *psp, uint32_t handle, uint32_t *result)
{
    stream *found = handle < HANDLE_COUNT ? &mp3_of(psp)->streams[handle] : NULL;
    *result = found ? 0 : ERROR_BAD_HANDLE;
    if (found && found->ring_size < 2)
        *result = ERROR_NO_STREAM;
    return *result ? NULL : found;
}

static stream *find_ready(psp_machine *psp, uint32_t handle, uint32_t *result)
{
    stream *found = handle < HANDLE_COUNT ? &mp3_of(psp)->streams[handle] : NULL;
    *result = found ? 0 : ERROR_BAD_HANDLE;
    if (found && !found->ready)
        *result = ERROR_NOT_READY;
    return *result ? NULL : found;
}

static stream *find_playing(psp_machine *psp, uint32_t handle, uint32_t *result)
{
    stream *found = find_ready(psp, handle, result);
    if (found && found->ring_size < 2)
        *result = ERROR_NOT_READY;
    return *result ? NULL : found;
}

static void seek(stream *song, uint32_t position)
{
    song->write_position = song->read_position = position;
    song->write_offset = song->read_offset = song->samples_done = 0;
    song->room = song->ring_size;
}

static uint32_t set_started(psp_machine *psp, bool started)
{
    if (mp3_of(psp)->started == started)
        return 0;
    *mp3_of(psp) = (mp3){.started = started};
    return psp_return_after(psp, ENGINE_MICROSECONDS, 0);
}

static uint32_t reserve(psp_machine *psp, uint32_t address)
{
    struct {
        uint64_t start, end;
        uint32_t buffer, buffer_size, output, output_size;
    } request = {0};
    stream made = {.reserved = true, .loops = UINT32_MAX};
    if (address) {
        psp_read(psp, address, &request, sizeof request);
        if (!request.buffer || !request.output)
            return ERROR_BAD_ADDRESS;
        if (request.start >= request.end || (int32_t)request.buffer_size < LEAST_BUFFER ||
            (int32_t)request.output_size < 2 * OUTPUT_SIZE)
            return ERROR_BAD_SIZE;
        made.start = (uint32_t)request.start;
        made.end = (uint32_t)request.end;
        made.ring = request.buffer + WORK_AREA;
        made.ring_size = (request.buffer_size - WORK_AREA) & ~1U;
        made.output = request.output;
        seek(&made, made.start);
    }
    for (uint32_t handle = 0; handle < HANDLE_COUNT && mp3_of(psp)->started; handle++)
        if (!mp3_of(psp)->streams[handle].reserved) {
            mp3_of(psp)->streams[handle] = made;
            return handle;
        }
    return ERROR_NO_HANDLE_LEFT;
}

static uint32_t release(psp_machine *psp, uint32_t handle)
{
    if (handle >= HANDLE_COUNT)
        return ERROR_BAD_HANDLE;
    mp3_of(psp)->streams[handle] = (stream){0};
    return 0;
}

static uint32_t writable_size(const stream *song)
{
    return song->write_position >= song->end && song->write_position <= INT32_MAX
               ? 0
               : RTR_MIN(song->room, song->ring_size - song->write_offset);
}

static uint32_t get_room(psp_machine *psp, uint32_t handle, uint32_t buffer_address, uint32_t size_address,
                         uint32_t offset_address)
{
    uint32_t result;
    const stream *song = find_ring(psp, handle, &result);
    if (song) {
        uint32_t size = writable_size(song);
        psp_write_optional(psp, buffer_address, size ? song->ring + song->write_offset : 0);
        psp_write_optional(psp, size_address, size);
        psp_write_optional(psp, offset_address, size ? song->write_position : 0);
    }
    return result;
}

static uint32_t add_data(psp_machine *psp, uint32_t handle, uint32_t size)
{
    uint32_t result;
    stream *song = find_ring(psp, handle, &result);
    if (song) {
        song->write_position += size;
        song->write_offset += size;
        song->room -= size;
        if (song->write_offset == song->ring_size)
            song->write_offset = 0;
    }
    return result;
}

static uint32_t header_at(psp_machine *psp, const stream *song, uint32_t ahead)
{
    uint32_t header = 0;
    for (uint32_t i = 0; i < HEADER_SIZE; i++) {
        const uint8_t *byte =
            psp_memory_read(psp->memory, song->ring + (song->read_offset + ahead + i) % song->ring_size, 1);
        header = header << 8 | (byte ? *byte : 0);
    }
    return header;
}

/* A program that declares no SDK version gets the first firmware's library, which plays only 44.1 kHz. */
static uint32_t read_format(psp_machine *psp, uint32_t handle)
{
    uint32_t result, ahead = 0;
    stream *song = find_ring(psp, handle, &result);
    if (!song)
        return result;
    while (ahead < LONGEST_FRAME - 1 && !has_sync(header_at(psp, song, ahead)))
        ahead++;
    frame first = parse_header(header_at(psp, song, ahead));
    if (!first.size)
        result = ERROR_BAD_FRAME;
    else if (!psp->sdk_version && first.rate != 44100)
        result = first.version == MPEG_1 ? ERROR_SAMPLE_RATE : ERROR_VERSION;
    song->ready = !result;
    song->header = header_at(psp, song, ahead);
    return psp_return_after(psp, ENGINE_MICROSECONDS, result);
}

static void consume(stream *song, uint32_t size)
{
    uint32_t half = song->ring_size / 2;
    song->room += (song->read_offset % half + size) / half * half;
    song->read_offset = (song->read_offset + size) % song->ring_size;
    song->read_position += size;
}

static uint32_t give_silence(psp_machine *psp, uint32_t address, uint32_t samples)
{
    psp_unimplemented(psp, "MP3 decoding, for which silence stands in");
    psp_fill(psp, address, 0, samples * PAIR_SIZE);
    return samples * PAIR_SIZE;
}

static uint32_t decode(psp_machine *psp, uint32_t handle, uint32_t output_address)
{
    uint32_t result;
    stream *song = find_playing(psp, handle, &result);
    if (!song)
        return result;
    uint32_t output = song->output + song->outputs++ % 2 * OUTPUT_SIZE;
    psp_write_optional(psp, output_address, output);
    uint32_t held = RTR_MIN(RTR_MIN(song->write_position, song->end) - song->read_position, (uint32_t)PSP_RAM_SIZE);
    uint32_t ahead = 0;
    frame next = {0};
    while (ahead + HEADER_SIZE <= held && !(next = parse_header(header_at(psp, song, ahead))).size)
        ahead++;
    if (next.size && ahead + next.size <= held) {
        ahead += next.size;
        song->samples_done += next.samples;
        result = give_silence(psp, output, next.samples);
    } else if (song->write_position < song->end) {
        result = ERROR_NO_DATA;
    } else {
        ahead = held;
    }
    consume(song, ahead);
    if (song->read_position >= song->end && song->loops) {
        song->loops -= song->loops != UINT32_MAX;
        seek(song, song->start);
    }
    return psp_return_after(psp, ENGINE_MICROSECONDS, result);
}

static uint32_t seek_frame(psp_machine *psp, uint32_t handle, uint32_t number)
{
    uint32_t result;
    stream *song = find_playing(psp, handle, &result);
    frame format = parse_header(song ? song->header : 0);
    if (song && format.size)
        seek(song,
             song->start + (uint32_t)((uint64_t)number * (format.samples / 8) * format.kilobits * 1000 / format.rate));
    return result;
}

static uint32_t count_frames(psp_machine *psp, uint32_t handle)
{
    uint32_t result;
    const stream *song = find_playing(psp, handle, &result);
    frame format = parse_header(song ? song->header : 0);
    if (!song || !format.size)
        return result;
    return (uint32_t)((uint64_t)(song->end - song->start) * format.rate /
                      (format.samples / 8 * format.kilobits * 1000));
}

static uint32_t set_loops(psp_machine *psp, uint32_t handle, uint32_t count)
{
    uint32_t result;
    stream *song = find_ring(psp, handle, &result);
    if (song)
        song->loops = (int32_t)count < 0 ? UINT32_MAX : count;
    return result;
}

static uint32_t get_version(psp_machine *psp, uint32_t handle)
{
    uint32_t result;
    const stream *song = find_ready(psp, handle, &result);
    if (song)
        return parse_header(song->header).version;
    return result == ERROR_NOT_READY ? ERROR_NO_STREAM : result;
}

static uint32_t begin_single_frames(psp_machine *psp, uint32_t handle)
{
    if (handle >= HANDLE_COUNT)
        return ERROR_BAD_HANDLE;
    if (!mp3_of(psp)->streams[handle].reserved)
        return ERROR_NO_STREAM;
    mp3_of(psp)->streams[handle].ready = true;
    return psp_return_after(psp, ENGINE_MICROSECONDS, 0);
}

static uint32_t decode_single_frame(psp_machine *psp, uint32_t handle, uint32_t source, uint32_t used_address,
                                    uint32_t output, uint32_t size_address)
{
    uint32_t result;
    if (!find_ready(psp, handle, &result))
        return result;
    frame next = parse_header(__builtin_bswap32(psp_read32(psp, source)));
    psp_write32(psp, used_address, next.size);
    psp_write32(psp, size_address, give_silence(psp, output, next.samples));
    return psp_return_after(psp, ENGINE_MICROSECONDS, next.size ? 0 : ERROR_BAD_FRAME);
}

#define QUERY(name, find, value) \
    static uint32_t name(psp_machine *psp, uint32_t handle) \
    { \
        uint32_t result; \
        const stream *song = find(psp, handle, &result); \
        return song ? (value) : result; \
    }

QUERY(needs_data, find_ring, writable_size(song) > 0)
QUERY(get_loops, find_ring, song->loops)
QUERY(get_samples_done, find_ring, song->samples_done)
QUERY(get_kilobits, find_ready, parse_header(song->header).kilobits)
QUERY(get_rate, find_ready, parse_header(song->header).rate)
QUERY(get_channels, find_ready, parse_header(song->header).channels)
QUERY(get_frame_samples, find_ready, parse_header(song->header).samples)
PSP_ANSWER(start, set_started(psp, true))
PSP_ANSWER(finish, set_started(psp, false))
PSP_ANSWER_TO(seek_start, (handle), seek_frame(psp, handle, 0))

static const psp_function functions[] = {
    {"sceMp3InitResource", PSP_RUN(start), 0, 0, 0},
    {"sceMp3TermResource", PSP_RUN(finish), 0, 0, 0},
    {"sceMp3ReserveMp3Handle", PSP_RUN(reserve), 1, 0, 0},
    {"sceMp3ReleaseMp3Handle", PSP_RUN(release), 1, 0, 0},
    {"sceMp3GetInfoToAddStreamData", PSP_RUN(get_room), 4, 0, 0},
    {"sceMp3NotifyAddStreamData", PSP_RUN(add_data), 2, 0, 0},
    {"sceMp3CheckStreamDataNeeded", PSP_RUN(needs_data), 1, 0, 0},
    {"sceMp3Init", PSP_RUN(read_format), 1, 0, 0},
    {"sceMp3Decode", PSP_RUN(decode), 2, 0, 0},
    {"sceMp3ResetPlayPosition", PSP_RUN(seek_start), 1, 0, 0},
    {"sceMp3ResetPlayPositionByFrame", PSP_RUN(seek_frame), 2, 0, 0x0840e808},
    {"sceMp3SetLoopNum", PSP_RUN(set_loops), 2, 0, 0},
    {"sceMp3GetLoopNum", PSP_RUN(get_loops), 1, 0, 0},
    {"sceMp3GetSumDecodedSample", PSP_RUN(get_samples_done), 1, 0, 0},
    {"sceMp3GetBitRate", PSP_RUN(get_kilobits), 1, 0, 0},
    {"sceMp3GetSamplingRate", PSP_RUN(get_rate), 1, 0, 0},
    {"sceMp3GetMp3ChannelNum", PSP_RUN(get_channels), 1, 0, 0},
    {"sceMp3GetMaxOutputSample", PSP_RUN(get_frame_samples), 1, 0, 0},
    {"sceMp3GetMPEGVersion", PSP_RUN(get_version), 1, 0, 0xae6d2027},
    {"sceMp3GetFrameNum", PSP_RUN(count_frames), 1, 0, 0x3548aec8},
    {"sceMp3LowLevelInit", PSP_RUN(begin_single_frames), 2, 0, 0x1b839b83},
    {"sceMp3LowLevelDecode", PSP_RUN(decode_single_frame), 5, 0, 0xe3ee2c81},
    {0},
};

const psp_library psp_mp3_library = {
    .name = "mp3",
    .functions = functions,
    .state_size = sizeof(mp3),
    .state_fields = (const psp_field[]){PSP_BOOL(mp3, started), PSP_STRUCTS(mp3, streams, stream_fields), {0}},
};
