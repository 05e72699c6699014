/* sceMp3: handles, and the ring that a program fills with a file. */
#include "engine/psp/devices/media/mp3_frames.h"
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

enum { HANDLE_COUNT = 2, LEAST_BUFFER = 8192, WORK_AREA = 1472, SYNC_SEARCH_SIZE = 1439 };
enum { OUTPUT_SIZE = PSP_MP3_FRAME_SAMPLES * PSP_MP3_PAIR_SIZE };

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
    return psp_return_after(psp, PSP_MEDIA_ENGINE_MICROSECONDS, 0);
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
            psp_mp3_forget(psp, handle);
            return handle;
        }
    return ERROR_NO_HANDLE_LEFT;
}

static uint32_t release(psp_machine *psp, uint32_t handle)
{
    if (handle >= HANDLE_COUNT)
        return ERROR_BAD_HANDLE;
    mp3_of(psp)->streams[handle] = (stream){0};
    psp_mp3_forget(psp, handle);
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

static uint8_t byte_at(psp_machine *psp, const stream *song, uint32_t ahead)
{
    const uint8_t *byte = psp_memory_read(psp->memory, song->ring + (song->read_offset + ahead) % song->ring_size, 1);
    return byte ? *byte : 0;
}

static uint32_t header_at(psp_machine *psp, const stream *song, uint32_t ahead)
{
    uint32_t header = 0;
    for (uint32_t i = 0; i < PSP_MP3_HEADER_SIZE; i++)
        header = header << 8 | byte_at(psp, song, ahead + i);
    return header;
}

/* A program that declares no SDK version gets the first firmware's library, which plays only 44.1 kHz. */
static uint32_t read_format(psp_machine *psp, uint32_t handle)
{
    uint32_t result, ahead = 0;
    stream *song = find_ring(psp, handle, &result);
    if (!song)
        return result;
    while (ahead < SYNC_SEARCH_SIZE && !psp_mp3_has_sync(header_at(psp, song, ahead)))
        ahead++;
    psp_mp3_frame first = psp_mp3_parse_header(header_at(psp, song, ahead));
    if (!first.size)
        result = PSP_MP3_ERROR_BAD_FRAME;
    else if (!psp->sdk_version && first.rate != 44100)
        result = first.version == PSP_MPEG_1 ? ERROR_SAMPLE_RATE : ERROR_VERSION;
    song->ready = !result;
    song->header = header_at(psp, song, ahead);
    return psp_return_after(psp, PSP_MEDIA_ENGINE_MICROSECONDS, result);
}

static void consume(stream *song, uint32_t size)
{
    uint32_t half = song->ring_size / 2;
    song->room += (song->read_offset % half + size) / half * half;
    song->read_offset = (song->read_offset + size) % song->ring_size;
    song->read_position += size;
}

static uint32_t decode_from_ring(psp_machine *psp, uint32_t handle, uint32_t ahead, psp_mp3_frame frame,
                                 uint32_t output)
{
    uint8_t bytes[PSP_MP3_LONGEST_FRAME];
    for (uint32_t i = 0; i < frame.size; i++)
        bytes[i] = byte_at(psp, &mp3_of(psp)->streams[handle], ahead + i);
    return psp_mp3_decode(psp, handle, frame, bytes, output);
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
    psp_mp3_frame next = {0};
    while (ahead + PSP_MP3_HEADER_SIZE <= held && !(next = psp_mp3_parse_header(header_at(psp, song, ahead))).size)
        ahead++;
    if (next.size && ahead + next.size <= held) {
        result = decode_from_ring(psp, handle, ahead, next, output);
        ahead += next.size;
        song->samples_done += next.samples;
    } else if (song->write_position < song->end) {
        result = ERROR_NO_DATA;
    } else {
        ahead = held;
    }
    consume(song, ahead);
    if (song->read_position >= song->end && song->loops) {
        song->loops -= song->loops != UINT32_MAX;
        seek(song, song->start);
        psp_mp3_forget(psp, handle);
    }
    return psp_return_after(psp, PSP_MEDIA_ENGINE_MICROSECONDS, result);
}

static uint32_t seek_frame(psp_machine *psp, uint32_t handle, uint32_t number)
{
    uint32_t result;
    stream *song = find_playing(psp, handle, &result);
    psp_mp3_frame format = psp_mp3_parse_header(song ? song->header : 0);
    if (!song || !format.size)
        return result;
    seek(song,
         song->start + (uint32_t)((uint64_t)number * (format.samples / 8) * format.kilobits * 1000 / format.rate));
    psp_mp3_forget(psp, handle);
    return 0;
}

static uint32_t count_frames(psp_machine *psp, uint32_t handle)
{
    uint32_t result;
    const stream *song = find_playing(psp, handle, &result);
    psp_mp3_frame format = psp_mp3_parse_header(song ? song->header : 0);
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
        return psp_mp3_parse_header(song->header).version;
    return result == ERROR_NOT_READY ? ERROR_NO_STREAM : result;
}

static uint32_t begin_single_frames(psp_machine *psp, uint32_t handle)
{
    if (handle >= HANDLE_COUNT)
        return ERROR_BAD_HANDLE;
    if (!mp3_of(psp)->streams[handle].reserved)
        return ERROR_NO_STREAM;
    mp3_of(psp)->streams[handle].ready = true;
    return psp_return_after(psp, PSP_MEDIA_ENGINE_MICROSECONDS, 0);
}

static uint32_t decode_single_frame(psp_machine *psp, uint32_t handle, uint32_t source, uint32_t used_address,
                                    uint32_t output, uint32_t size_address)
{
    uint32_t result;
    if (!find_ready(psp, handle, &result))
        return result;
    psp_mp3_frame next = psp_mp3_frame_at(psp, source);
    const uint8_t *bytes = psp_memory_read(psp->memory, source, next.size);
    psp_write32(psp, used_address, next.size);
    psp_write32(psp, size_address, psp_mp3_decode(psp, handle, next, bytes, output));
    return psp_return_after(psp, PSP_MEDIA_ENGINE_MICROSECONDS, next.size ? 0 : PSP_MP3_ERROR_BAD_FRAME);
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
QUERY(get_kilobits, find_ready, psp_mp3_parse_header(song->header).kilobits)
QUERY(get_rate, find_ready, psp_mp3_parse_header(song->header).rate)
QUERY(get_channels, find_ready, psp_mp3_parse_header(song->header).channels)
QUERY(get_frame_samples, find_ready, psp_mp3_parse_header(song->header).samples)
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
