/* scePsmfPlayer up to the decoders: a movie keeps its length, streams and pace, and is black and silent. */
#include "engine/psp/devices/display.h"
#include "engine/psp/gpu/commands.h"
#include "engine/psp/io/files.h"
#include "engine/psp/kernel/threads.h"
#include "engine/psp/kernel/waits.h"

#define ERROR_WRONG_STATUS 0x80616001U
#define ERROR_NOT_IN_MOVIE 0x80616003U
#define ERROR_BUFFER_SIZE 0x80616005U
#define ERROR_BAD_CHOICE 0x80616006U
#define ERROR_BAD_VALUE 0x80616008U
#define ERROR_NO_DATA 0x8061600cU
#define ERROR_ALREADY_CREATED 0x80618005U

enum { CREATED = 1, STANDBY = 2, PLAYING = 4, FINISHED = 0x200, STARTED = PLAYING | FINISHED };
enum { LOADED = STANDBY | STARTED, ANY_STATUS = CREATED | LOADED };
enum { PLAY, SLOW, STEP, PAUSE, FORWARD, REWIND };
enum { VIDEO, AUDIO, PCM, STREAM_KINDS };
enum { CODEC_AVC = 0, CODEC_ATRAC = 1, CODEC_ANY_VIDEO = 0xe, CODEC_ANY_AUDIO = 0xf };
enum { LEAST_BUFFER = 0x285800, LEAST_TEMPORARY_BUFFER = 0x10000, BEST_PRIORITY = 16, WORST_PRIORITY = 109 };

/* Times are in 90,000ths of a second. Update is called at each vertical blank. */
enum { FRAME_TICKS = 3003, AUDIO_TICKS = 4180, AUDIO_SIZE = 8192, UPDATES_PER_FRAME = 2, SLOW_UPDATES_PER_FRAME = 6 };
enum { PIPELINE_FRAMES = 2, DEFAULT_STRIDE = 512, WORK_MICROSECONDS = 500 };

typedef struct player {
    uint32_t handle, status, priority;
    bool loops, finishing;
    uint32_t format;

    uint32_t last_time, width, height, stream_counts[STREAM_KINDS];
    bool seekable;

    uint32_t mode, speed, streams[2];
    uint32_t requests, updates, time, audio_time;
} player;

static const psp_field fields[] = {PSP_NUMBER(player, handle),
                                   PSP_NUMBER(player, status),
                                   PSP_NUMBER(player, priority),
                                   PSP_BOOL(player, loops),
                                   PSP_BOOL(player, finishing),
                                   PSP_NUMBER(player, format),
                                   PSP_NUMBER(player, last_time),
                                   PSP_NUMBER(player, width),
                                   PSP_NUMBER(player, height),
                                   PSP_NUMBERS(player, stream_counts),
                                   PSP_BOOL(player, seekable),
                                   PSP_NUMBER(player, mode),
                                   PSP_NUMBER(player, speed),
                                   PSP_NUMBERS(player, streams),
                                   PSP_NUMBER(player, requests),
                                   PSP_NUMBER(player, updates),
                                   PSP_NUMBER(player, time),
                                   PSP_NUMBER(player, audio_time),
                                   {0}};

extern const psp_library psp_player_library;

/* Defines a call whose first parameter, `handle_address`, leads to a player that must be in one of these statuses. */
#define PLAYER_CALL(name, statuses, ...) \
    static uint32_t name##_of(psp_machine *psp, player *movie, PSP_WORDS(__VA_ARGS__)); \
    static uint32_t name(psp_machine *psp, PSP_WORDS(__VA_ARGS__)) \
    { \
        player *movie = psp_state(psp, &psp_player_library); \
        bool allowed = movie->status & (statuses) && psp_read32(psp, handle_address) == movie->handle; \
        return allowed ? name##_of(psp, movie, __VA_ARGS__) : ERROR_WRONG_STATUS; \
    } \
    static uint32_t name##_of(psp_machine *psp PSP_UNUSED, player *movie PSP_UNUSED, PSP_WORDS(__VA_ARGS__))

static uint32_t enter(psp_machine *psp, player *movie, uint32_t status)
{
    movie->status = status;
    return psp_return_after(psp, WORK_MICROSECONDS, 0);
}

static uint32_t create(psp_machine *psp, uint32_t handle_address, uint32_t request_address)
{
    player *movie = psp_state(psp, &psp_player_library);
    struct {
        uint32_t buffer, size, priority;
    } request = {0};
    psp_read(psp, request_address, &request, sizeof request);
    psp_write32(psp, handle_address, 0);
    if (request.size < LEAST_BUFFER)
        return ERROR_BUFFER_SIZE;
    if (!psp_is_within(request.priority, BEST_PRIORITY, WORST_PRIORITY))
        return ERROR_BAD_VALUE;
    if (movie->status)
        return psp_return_after(psp, WORK_MICROSECONDS, ERROR_ALREADY_CREATED);
    *movie = (player){.handle = handle_address,
                      .priority = request.priority,
                      .format = GE_FORMAT_8888,
                      .speed = 1,
                      .streams = {UINT32_MAX, UINT32_MAX}};
    psp_write32(psp, handle_address, movie->handle);
    return enter(psp, movie, CREATED);
}

PLAYER_CALL(delete_player, ANY_STATUS, handle_address)
{
    psp_write32(psp, handle_address, 0);
    return enter(psp, movie, 0);
}

static uint32_t big_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool read_header(psp_machine *psp, player *movie, const char *name, uint32_t offset)
{
    enum { HEADER_SIZE = 2048, FIRST_TIME = 0x56, END_TIME = 0x5c, STREAM_COUNT = 0x81, STREAMS = 0x82 };
    enum { ENTRY_SIZE = 16, PRIVATE_STREAM = 0xbd, ENTRY_POINT_COUNT = 8, MACROBLOCKS = 12 };
    uint8_t header[HEADER_SIZE];
    psp_path path;
    if (psp_path_resolve(psp, name, &path) || psp_file_read(psp, &path, offset, header, HEADER_SIZE) != HEADER_SIZE ||
        memcmp(header, "PSMF", 4) != 0 || STREAMS + header[STREAM_COUNT] * ENTRY_SIZE > HEADER_SIZE)
        return false;
    movie->last_time = big_endian(header + END_TIME) - big_endian(header + FIRST_TIME) - FRAME_TICKS;
    movie->seekable = true;
    memset(movie->stream_counts, 0, sizeof movie->stream_counts);
    for (size_t i = 0; i < header[STREAM_COUNT]; i++) {
        const uint8_t *entry = header + STREAMS + i * ENTRY_SIZE;
        int kind = entry[0] != PRIVATE_STREAM ? VIDEO : entry[1] >> 4 ? PCM : AUDIO;
        movie->stream_counts[kind]++;
        if (kind == VIDEO) {
            movie->seekable &= big_endian(entry + ENTRY_POINT_COUNT) > 0;
            movie->width = entry[MACROBLOCKS] * 16U;
            movie->height = entry[MACROBLOCKS + 1] * 16U;
        }
    }
    return movie->stream_counts[VIDEO];
}

PLAYER_CALL(open_at, CREATED, handle_address, name, offset)
{
    if (!name)
        return ERROR_BAD_VALUE;
    if (!read_header(psp, movie, psp_text(psp, name), offset))
        return psp_return_after(psp, WORK_MICROSECONDS, PSP_ERROR_ILLEGAL_ARGUMENT);
    return enter(psp, movie, STANDBY);
}

PSP_ANSWER_TO(open_movie, (handle_address, name), open_at(psp, handle_address, name, 0))

PLAYER_CALL(close_movie, LOADED, handle_address)
{
    return enter(psp, movie, CREATED);
}

PLAYER_CALL(start, LOADED, handle_address, request_address, time)
{
    struct {
        uint32_t video_codec, video, audio_codec, audio, mode, speed;
    } request = {0};
    psp_read(psp, request_address, &request, sizeof request);
    bool audible = movie->stream_counts[AUDIO];
    if (request.mode > (movie->seekable ? REWIND : PAUSE) || time > (movie->seekable ? movie->last_time : 0))
        return ERROR_BAD_VALUE;
    if ((request.video_codec != CODEC_AVC && request.video_codec != CODEC_ANY_VIDEO) ||
        (audible && request.audio_codec != CODEC_ATRAC && request.audio_codec != CODEC_ANY_AUDIO))
        return ERROR_NOT_IN_MOVIE;
    if (request.video >= movie->stream_counts[VIDEO] || (audible && request.audio >= movie->stream_counts[AUDIO]))
        return ERROR_BAD_CHOICE;
    movie->streams[VIDEO] = request.video;
    movie->streams[AUDIO] = audible ? request.audio : UINT32_MAX;
    movie->mode = request.mode;
    movie->speed = request.speed;
    movie->time = movie->audio_time = time / FRAME_TICKS * FRAME_TICKS;
    movie->requests = movie->updates = 0;
    movie->finishing = false;
    if (movie->status != STANDBY)
        return enter(psp, movie, PLAYING);
    movie->status = PLAYING;
    return 0;
}

PLAYER_CALL(stop, STARTED, handle_address)
{
    return enter(psp, movie, STANDBY);
}

static bool has_picture(const player *movie)
{
    return movie->requests > PIPELINE_FRAMES;
}

static bool is_frame_due(const player *movie)
{
    return has_picture(movie) && movie->mode != PAUSE &&
           movie->updates >= (movie->mode == SLOW ? SLOW_UPDATES_PER_FRAME : UPDATES_PER_FRAME);
}

/* The player's own thread notices the end: at once if it outranks the caller, and otherwise when that next waits. */
PLAYER_CALL(update, STARTED, handle_address)
{
    const psp_thread *caller = psp_current_thread(psp);
    movie->updates++;
    movie->finishing |= is_frame_due(movie) && movie->time >= movie->last_time && !movie->loops;
    if (movie->finishing && (!caller || movie->priority < caller->priority))
        movie->status = FINISHED;
    return 0;
}

static void next_frame(player *movie)
{
    movie->updates = 0;
    if (movie->mode == REWIND)
        movie->time -= RTR_MIN(movie->time, (uint32_t)FRAME_TICKS);
    else if (movie->time < movie->last_time)
        movie->time += FRAME_TICKS;
    else if (movie->loops)
        movie->time = movie->audio_time = 0;
    if (movie->mode == STEP)
        movie->mode = PAUSE;
}

PLAYER_CALL(get_picture, STARTED, handle_address, request_address)
{
    struct {
        uint32_t stride, address, time;
    } request = {0};
    psp_read(psp, request_address, &request, sizeof request);
    if (!has_picture(movie)) {
        movie->updates = 0;
        if (++movie->requests <= PIPELINE_FRAMES)
            return ERROR_NO_DATA;
    }
    uint32_t stride = request.stride ? request.stride & ~1U : DEFAULT_STRIDE;
    if ((int32_t)stride < 0)
        return PSP_ERROR_PRIVILEGED;
    if (stride < movie->width)
        return PSP_ERROR_INVALID_VALUE;
    if (!request.address)
        return PSP_ERROR_INVALID_POINTER;
    if (is_frame_due(movie))
        next_frame(movie);
    psp_unimplemented(psp, "video decoding, for which black stands in");
    uint32_t pixel_size = movie->format == GE_FORMAT_8888 ? 4 : 2;
    for (uint32_t y = 0; y < RTR_MIN(movie->height, (uint32_t)PSP_SCREEN_HEIGHT); y++)
        psp_fill(psp, request.address + y * stride * pixel_size, 0, movie->width * pixel_size);
    request.time = movie->time;
    psp_write(psp, request_address, &request, sizeof request);
    return enter(psp, movie, movie->finishing ? FINISHED : movie->status);
}

PLAYER_CALL(get_sound, STARTED, handle_address, output)
{
    if (!movie->stream_counts[AUDIO] || !has_picture(movie) || movie->mode != PLAY ||
        movie->audio_time > movie->last_time)
        return ERROR_NO_DATA;
    psp_unimplemented(psp, "ATRAC3 decoding, for which silence stands in");
    psp_fill(psp, output, 0, AUDIO_SIZE);
    movie->audio_time += AUDIO_TICKS;
    return psp_return_after(psp, WORK_MICROSECONDS, 0);
}

PLAYER_CALL(get_time, LOADED, handle_address, address)
{
    if (movie->status == STANDBY || !has_picture(movie))
        return ERROR_NO_DATA;
    psp_write32(psp, address, movie->time);
    return 0;
}

PLAYER_CALL(describe, LOADED, handle_address, address)
{
    uint32_t info[] = {movie->last_time, movie->stream_counts[VIDEO], movie->stream_counts[AUDIO],
                       movie->stream_counts[PCM], !movie->seekable};
    psp_write(psp, address, info, sizeof info);
    return 0;
}

PLAYER_CALL(configure, ANY_STATUS, handle_address, key, value)
{
    enum { LOOPING, PIXEL_FORMAT };
    if (key > PIXEL_FORMAT)
        return ERROR_BAD_CHOICE;
    if (key == LOOPING ? value > 1 : !psp_is_within(value, -1, GE_FORMAT_8888))
        return ERROR_BAD_VALUE;
    if (key == LOOPING)
        movie->loops = !value;
    else
        movie->format = RTR_MIN(value, (uint32_t)GE_FORMAT_8888);
    return 0;
}

PLAYER_CALL(get_mode, ANY_STATUS, handle_address, mode_address, speed_address)
{
    psp_write_optional(psp, mode_address, movie->mode);
    psp_write_optional(psp, speed_address, movie->speed);
    return 0;
}

PLAYER_CALL(set_mode, STARTED, handle_address, mode, speed)
{
    if (mode > REWIND)
        return ERROR_BAD_CHOICE;
    if (mode > PAUSE && !movie->seekable)
        return ERROR_NOT_IN_MOVIE;
    movie->mode = mode;
    movie->speed = mode > PAUSE ? speed : movie->speed;
    return 0;
}

static uint32_t report_stream(psp_machine *psp, uint32_t stream, uint32_t codec, uint32_t codec_address,
                              uint32_t number_address)
{
    psp_write_optional(psp, codec_address, stream == UINT32_MAX ? stream : codec);
    psp_write_optional(psp, number_address, stream);
    return 0;
}

PLAYER_CALL(get_video_stream, LOADED, handle_address, codec_address, number_address)
{
    return report_stream(psp, movie->streams[VIDEO], CODEC_AVC, codec_address, number_address);
}

PLAYER_CALL(get_audio_stream, LOADED, handle_address, codec_address, number_address)
{
    return report_stream(psp, movie->streams[AUDIO], CODEC_ATRAC, codec_address, number_address);
}

static uint32_t select_stream(player *movie, int kind, uint32_t number)
{
    if (!movie->seekable || movie->stream_counts[kind] < 2)
        return ERROR_NOT_IN_MOVIE;
    movie->streams[kind] = number % movie->stream_counts[kind];
    return 0;
}

#define PLAYER_ANSWER(name, statuses, parameters, value) \
    PLAYER_CALL(name, statuses, PSP_LIST parameters) \
    { \
        return value; \
    }

PLAYER_ANSWER(select_video, PLAYING, (handle_address, codec, number), select_stream(movie, VIDEO, number))
PLAYER_ANSWER(select_audio, PLAYING, (handle_address, codec, number), select_stream(movie, AUDIO, number))
PLAYER_ANSWER(next_video, PLAYING, (handle_address), select_stream(movie, VIDEO, movie->streams[VIDEO] + 1))
PLAYER_ANSWER(next_audio, PLAYING, (handle_address), select_stream(movie, AUDIO, movie->streams[AUDIO] + 1))
PLAYER_ANSWER(get_status, ANY_STATUS, (handle_address), movie->status)
PLAYER_ANSWER(get_sound_size, ANY_STATUS, (handle_address), AUDIO_SIZE)
PLAYER_ANSWER(lend_buffer, CREATED, (handle_address, address, size),
              size < LEAST_TEMPORARY_BUFFER ? ERROR_BAD_VALUE : 0)
/* It would cut short a read of the file, and none is ever in progress. */
PLAYER_ANSWER(break_off, ANY_STATUS, (handle_address), 0)

static const psp_function functions[] = {
    {"scePsmfPlayerCreate", PSP_RUN(create), 2, 0, 0},
    {"scePsmfPlayerDelete", PSP_RUN(delete_player), 1, 0, 0},
    {"scePsmfPlayerSetTempBuf", PSP_RUN(lend_buffer), 3, 0, 0},
    {"scePsmfPlayerSetPsmf", PSP_RUN(open_movie), 2, 0, 0},
    {"scePsmfPlayerSetPsmfCB", PSP_RUN(open_movie), 2, PSP_CALLBACKS, 0},
    {"scePsmfPlayerSetPsmfOffset", PSP_RUN(open_at), 3, 0, 0},
    {"scePsmfPlayerSetPsmfOffsetCB", PSP_RUN(open_at), 3, PSP_CALLBACKS, 0},
    {"scePsmfPlayerReleasePsmf", PSP_RUN(close_movie), 1, 0, 0},
    {"scePsmfPlayerStart", PSP_RUN(start), 3, 0, 0},
    {"scePsmfPlayerStop", PSP_RUN(stop), 1, 0, 0},
    {"scePsmfPlayerBreak", PSP_RUN(break_off), 1, 0, 0},
    {"scePsmfPlayerUpdate", PSP_RUN(update), 1, 0, 0},
    {"scePsmfPlayerGetVideoData", PSP_RUN(get_picture), 2, 0, 0},
    {"scePsmfPlayerGetAudioData", PSP_RUN(get_sound), 2, 0, 0},
    {"scePsmfPlayerGetAudioOutSize", PSP_RUN(get_sound_size), 1, 0, 0},
    {"scePsmfPlayerGetCurrentStatus", PSP_RUN(get_status), 1, 0, 0},
    {"scePsmfPlayerGetCurrentPts", PSP_RUN(get_time), 2, 0, 0},
    {"scePsmfPlayerGetPsmfInfo", PSP_RUN(describe), 2, 0, 0},
    {"scePsmfPlayerConfigPlayer", PSP_RUN(configure), 3, 0, 0},
    {"scePsmfPlayerGetCurrentPlayMode", PSP_RUN(get_mode), 3, 0, 0},
    {"scePsmfPlayerChangePlayMode", PSP_RUN(set_mode), 3, 0, 0},
    {"scePsmfPlayerGetCurrentVideoStream", PSP_RUN(get_video_stream), 3, 0, 0},
    {"scePsmfPlayerGetCurrentAudioStream", PSP_RUN(get_audio_stream), 3, 0, 0},
    {"scePsmfPlayerSelectVideo", PSP_RUN(next_video), 1, 0, 0},
    {"scePsmfPlayerSelectAudio", PSP_RUN(next_audio), 1, 0, 0},
    {"scePsmfPlayerSelectSpecificVideo", PSP_RUN(select_video), 3, 0, 0},
    {"scePsmfPlayerSelectSpecificAudio", PSP_RUN(select_audio), 3, 0, 0},
    {0},
};

const psp_library psp_player_library = {
    .name = "player",
    .functions = functions,
    .state_size = sizeof(player),
    .state_fields = fields,
};
