/* sceAtrac3plus up to the decoder. A track keeps its length, loops and appetite for data, and gives silence. */
#include "engine/psp/devices/media/track.h"
#include "engine/psp/kernel/partitions.h"
#include "engine/psp/kernel/waits.h"

#define ERROR_NO_ID_LEFT 0x80630003U
#define ERROR_BAD_CODEC 0x80630004U
#define ERROR_BAD_ID 0x80630005U
#define ERROR_OTHER_CODEC 0x80630007U
#define ERROR_ALL_LOADED 0x80630009U
#define ERROR_NO_DATA 0x80630010U
#define ERROR_NEEDS_SECOND 0x80630012U
#define ERROR_READ_SIZE 0x80630013U
#define ERROR_BAD_SAMPLE 0x80630015U
#define ERROR_FIRST_SIZE 0x80630016U
#define ERROR_SECOND_SIZE 0x80630017U
#define ERROR_TOO_MUCH 0x80630018U
#define ERROR_NO_LOOP 0x80630021U
#define ERROR_NO_SECOND 0x80630022U
#define ERROR_LOW_LEVEL 0x80630031U
#define ERROR_IN_SYNTHESIZER 0x80630040U

/* A context is the decoder's half and then the track. ATRAC3plus takes two of the engine's six shares. */
enum { ID_COUNT = 6, CONTEXT_SIZE = 256, TRACK_OFFSET = 128, PAIR_SIZE = 4, DECODE_MICROSECONDS = 500 };

typedef struct atrac {
    uint32_t contexts;
    uint32_t codecs[ID_COUNT]; /* 0 for an id that does not exist */
    uint32_t taken;            /* a bit each */
} atrac;

extern const psp_library psp_atrac_library;

static atrac *atrac_of(psp_machine *psp)
{
    return psp_state(psp, &psp_atrac_library);
}

static uint32_t context_of(psp_machine *psp, uint32_t id)
{
    const atrac *state = atrac_of(psp);
    return id < ID_COUNT && state->taken >> id & 1 ? state->contexts / CONTEXT_SIZE * CONTEXT_SIZE + id * CONTEXT_SIZE
                                                   : 0;
}

static psp_track *track_of(psp_machine *psp, uint32_t id)
{
    uint32_t context = context_of(psp, id);
    return context ? (psp_track *)(void *)psp_writable(psp, context + TRACK_OFFSET, sizeof(psp_track)) : NULL;
}

static uint32_t check_playable(const psp_track *track)
{
    if (!track)
        return ERROR_BAD_ID;
    if (track->state == PSP_TRACK_LOW_LEVEL || track->state == PSP_TRACK_IN_SYNTHESIZER)
        return track->state == PSP_TRACK_LOW_LEVEL ? ERROR_LOW_LEVEL : ERROR_IN_SYNTHESIZER;
    return track->state <= PSP_TRACK_EMPTY || !track->frame_size ? ERROR_NO_DATA : 0;
}

/* On a copy, since the call's own results may be written over the track. */
/* Defines a call whose first parameter, `id`, names a track that has data. */
#define TRACK_CALL(name, ...) \
    static uint32_t name##_of(psp_machine *psp, psp_track *track, PSP_WORDS(__VA_ARGS__)); \
    static uint32_t name(psp_machine *psp, PSP_WORDS(__VA_ARGS__)) \
    { \
        psp_track *track = track_of(psp, id); \
        uint32_t result = check_playable(track); \
        if (result) \
            return result; \
        psp_track copy = *track; \
        result = name##_of(psp, &copy, __VA_ARGS__); \
        *track = copy; \
        return result; \
    } \
    static uint32_t name##_of(psp_machine *psp PSP_UNUSED, psp_track *track PSP_UNUSED, PSP_WORDS(__VA_ARGS__))
#define TRACK_QUERY(name, value) \
    TRACK_CALL(name, id, address) \
    { \
        psp_write_optional(psp, address, (uint32_t)(value)); \
        return 0; \
    }

static uint32_t share_out(psp_machine *psp, uint32_t plain_count, uint32_t plus_count)
{
    atrac *state = atrac_of(psp);
    if (state->taken)
        return PSP_ERROR_BUSY;
    memset(state->codecs, 0, sizeof state->codecs);
    if (!plain_count && !plus_count)
        return psp_return_after(psp, DECODE_MICROSECONDS, 0);
    int32_t plain = RTR_MAX((int32_t)plain_count, 0), plus = RTR_MAX((int32_t)plus_count, 0), shares = ID_COUNT;
    uint32_t *next = state->codecs;
    for (; plus && shares >= 2; plus--, shares -= 2)
        *next++ = PSP_ATRAC3_PLUS;
    for (; plain && shares; plain--, shares--)
        *next++ = PSP_ATRAC3;
    return plain || plus ? PSP_ERROR_EXHAUSTED : 0;
}

static uint32_t take_id(psp_machine *psp, uint32_t codec)
{
    atrac *state = atrac_of(psp);
    if (codec != PSP_ATRAC3 && codec != PSP_ATRAC3_PLUS)
        return ERROR_BAD_CODEC;
    if (!state->contexts) {
        state->contexts = psp_allocate(psp, PSP_PARTITION_KERNEL, PSP_PLACE_HIGH, ID_COUNT * CONTEXT_SIZE, 0);
        if (!state->contexts)
            return PSP_ERROR_NO_MEMORY;
        psp_fill(psp, state->contexts, 0, ID_COUNT * CONTEXT_SIZE);
    }
    for (uint32_t id = 0; id < ID_COUNT; id++) {
        if (state->codecs[id] != codec || state->taken >> id & 1)
            continue;
        state->taken |= 1U << id;
        psp_track *track = track_of(psp, id);
        if (track)
            track->state = PSP_TRACK_EMPTY;
        return id;
    }
    return ERROR_NO_ID_LEFT;
}

static uint32_t release_id(psp_machine *psp, uint32_t id)
{
    if (!context_of(psp, id))
        return ERROR_BAD_ID;
    atrac_of(psp)->taken &= ~(1U << id);
    return 0;
}

/* With an id of -1, takes one and gives it. */
static uint32_t load(psp_machine *psp, uint32_t id, uint32_t buffer, uint32_t filled, uint32_t size)
{
    psp_track opened = {0};
    uint32_t result = filled > size ? ERROR_READ_SIZE : psp_track_open(psp, &opened, buffer, filled, size);
    if (!result && id == UINT32_MAX)
        result = id = take_id(psp, opened.codec);
    psp_track *track = psp_failed(result) ? NULL : track_of(psp, id);
    if (!track)
        return result;
    if (atrac_of(psp)->codecs[id] != opened.codec)
        return ERROR_OTHER_CODEC;
    opened.second = track->second;
    opened.second_size = opened.state == PSP_TRACK_TRAILED ? 0 : track->second_size;
    *track = opened;
    return psp_return_after(psp, DECODE_MICROSECONDS, result);
}

PSP_ANSWER_TO(load_part, (id, address, filled, size),
              context_of(psp, id) ? load(psp, id, address, filled, size) : ERROR_BAD_ID)
PSP_ANSWER_TO(load_all, (id, address, size), load_part(psp, id, address, size, size))
PSP_ANSWER_TO(load_part_anew, (address, filled, size), load(psp, UINT32_MAX, address, filled, size))
PSP_ANSWER_TO(load_all_anew, (address, size), load(psp, UINT32_MAX, address, size, size))
PSP_ANSWER_TO(get_context, (id), context_of(psp, id))

static bool lacks_second(const psp_track *track)
{
    return track->state == PSP_TRACK_TRAILED && !track->second_size;
}

TRACK_CALL(decode, id, output, count_address, ended_address, held_address)
{
    uint32_t samples = psp_track_next_samples(track), result = psp_track_advance(track);
    if (!result && output) {
        psp_unimplemented(psp, "ATRAC3 decoding, for which silence stands in");
        psp_fill(psp, output, 0, samples * PAIR_SIZE);
    }
    psp_write_optional(psp, count_address, result ? 0 : samples);
    psp_write_optional(psp, ended_address, track->position > track->last);
    psp_write_optional(psp, held_address, (uint32_t)psp_track_frames_held(track));
    return result ? result : psp_return_after(psp, DECODE_MICROSECONDS, 0);
}

TRACK_CALL(get_wanted, id, buffer_address, size_address, offset_address)
{
    psp_track_request request = psp_track_wanted(track);
    psp_write_optional(psp, buffer_address, request.address);
    psp_write_optional(psp, size_address, request.size);
    psp_write_optional(psp, offset_address, request.offset);
    return 0;
}

TRACK_CALL(add_data, id, size)
{
    if (track->state == PSP_TRACK_WHOLE)
        return ERROR_ALL_LOADED;
    if (size > psp_track_wanted(track).size)
        return ERROR_TOO_MUCH;
    psp_track_add(track, size);
    return 0;
}

static uint32_t check_seek(const psp_track *track, uint32_t sample)
{
    if (lacks_second(track))
        return ERROR_NEEDS_SECOND;
    return track->first + sample > track->last ? ERROR_BAD_SAMPLE : 0;
}

TRACK_CALL(get_wanted_at, id, sample, address)
{
    if (check_seek(track, sample))
        return check_seek(track, sample);
    psp_track_request requests[] = {psp_track_wanted_at(track, track->first + sample), {.address = track->buffer}};
    psp_write(psp, address, requests, sizeof requests);
    return 0;
}

TRACK_CALL(seek, id, sample, size, second_size)
{
    if (check_seek(track, sample))
        return check_seek(track, sample);
    psp_track_request request = psp_track_wanted_at(track, track->first + sample);
    if (size < request.least_size || size > request.size)
        return ERROR_FIRST_SIZE;
    if (second_size)
        return ERROR_SECOND_SIZE;
    psp_track_seek(track, track->first + sample, size);
    return psp_return_after(psp, DECODE_MICROSECONDS, 0);
}

TRACK_CALL(needs_second, id)
{
    return track->state == PSP_TRACK_TRAILED;
}

TRACK_CALL(describe_second, id, offset_address, size_address)
{
    bool needed = track->state == PSP_TRACK_TRAILED;
    psp_write_optional(psp, offset_address, needed ? psp_track_trailer(track) : 0);
    psp_write_optional(psp, size_address, needed ? track->data_end - psp_track_trailer(track) : 0);
    return needed ? 0 : ERROR_NO_SECOND;
}

TRACK_CALL(set_second, id, address, size)
{
    enum { LEAST_FRAMES = 3 };
    if (size < RTR_MIN((uint32_t)LEAST_FRAMES * track->frame_size, track->data_end - psp_track_trailer(track)))
        return PSP_TRACK_ERROR_TOO_SMALL;
    if (track->state != PSP_TRACK_TRAILED)
        return ERROR_NO_SECOND;
    track->second = address;
    track->second_size = size;
    return 0;
}

TRACK_CALL(get_extent, id, last_address, loop_start_address, loop_end_address)
{
    psp_write_optional(psp, last_address, track->last - track->first);
    psp_write_optional(psp, loop_start_address, track->loop_end ? track->loop_start - track->first : UINT32_MAX);
    psp_write_optional(psp, loop_end_address, track->loop_end ? track->loop_end - track->first : UINT32_MAX);
    return 0;
}

TRACK_CALL(get_position, id, address)
{
    if (track->position > track->last)
        return PSP_TRACK_ERROR_ENDED;
    psp_write_optional(psp, address, track->position - track->first);
    return 0;
}

TRACK_CALL(get_loops, id, count_address, status_address)
{
    psp_write_optional(psp, count_address, (uint32_t)track->loops);
    psp_write_optional(psp, status_address, track->loop_end && track->position <= track->loop_end);
    return 0;
}

TRACK_CALL(set_loops, id, count)
{
    if (!track->loop_end)
        return ERROR_NO_LOOP;
    track->loops = (int32_t)count;
    return 0;
}

/* In kilobits a second, as the codecs' rates are named: ATRAC3plus's are multiples of 16. */
static uint32_t bit_rate(const psp_track *track)
{
    uint32_t bits = (uint32_t)((uint64_t)track->frame_size * 8 * 44100 / psp_track_frame_samples(track));
    return track->codec == PSP_ATRAC3 ? (bits + 500) / 1000 : (bits + 8000) / 16000 * 16;
}

TRACK_QUERY(get_frames_held, psp_track_frames_held(track))
TRACK_QUERY(get_next_samples, psp_track_next_samples(track))
TRACK_QUERY(get_frame_samples, psp_track_frame_samples(track))
TRACK_QUERY(get_bit_rate, bit_rate(track))
TRACK_QUERY(get_channels, track->channels)
TRACK_QUERY(get_output_channels, 2)
TRACK_QUERY(get_decoder_error, 0)

static bool open_atrac(psp_machine *psp, const rtr_machine_desc *desc PSP_UNUSED, rtr_error *error PSP_UNUSED)
{
    share_out(psp, 2, 2);
    return true;
}

static const psp_function functions[] = {
    {"sceAtracReinit", PSP_RUN(share_out), 2, 0, 0},
    {"sceAtracGetAtracID", PSP_RUN(take_id), 1, 0, 0},
    {"sceAtracReleaseAtracID", PSP_RUN(release_id), 1, 0, 0},
    {"sceAtracSetData", PSP_RUN(load_all), 3, 0, 0},
    {"sceAtracSetHalfwayBuffer", PSP_RUN(load_part), 4, 0, 0},
    {"sceAtracSetDataAndGetID", PSP_RUN(load_all_anew), 2, 0, 0},
    {"sceAtracSetHalfwayBufferAndGetID", PSP_RUN(load_part_anew), 3, 0, 0},
    {"_sceAtracGetContextAddress", PSP_RUN(get_context), 1, 0, 0},
    {"sceAtracDecodeData", PSP_RUN(decode), 5, 0, 0},
    {"sceAtracGetStreamDataInfo", PSP_RUN(get_wanted), 4, 0, 0},
    {"sceAtracAddStreamData", PSP_RUN(add_data), 2, 0, 0},
    {"sceAtracGetBufferInfoForResetting", PSP_RUN(get_wanted_at), 3, 0, 0},
    {"sceAtracGetBufferInfoForReseting", PSP_RUN(get_wanted_at), 3, 0, 0},
    {"sceAtracResetPlayPosition", PSP_RUN(seek), 4, 0, 0},
    {"sceAtracIsSecondBufferNeeded", PSP_RUN(needs_second), 1, 0, 0},
    {"sceAtracGetSecondBufferInfo", PSP_RUN(describe_second), 3, 0, 0},
    {"sceAtracSetSecondBuffer", PSP_RUN(set_second), 3, 0, 0},
    {"sceAtracGetSoundSample", PSP_RUN(get_extent), 4, 0, 0},
    {"sceAtracGetNextDecodePosition", PSP_RUN(get_position), 2, 0, 0},
    {"sceAtracGetLoopStatus", PSP_RUN(get_loops), 3, 0, 0},
    {"sceAtracSetLoopNum", PSP_RUN(set_loops), 2, 0, 0},
    {"sceAtracGetRemainFrame", PSP_RUN(get_frames_held), 2, 0, 0},
    {"sceAtracGetNextSample", PSP_RUN(get_next_samples), 2, 0, 0},
    {"sceAtracGetMaxSample", PSP_RUN(get_frame_samples), 2, 0, 0},
    {"sceAtracGetBitrate", PSP_RUN(get_bit_rate), 2, 0, 0},
    {"sceAtracGetChannel", PSP_RUN(get_channels), 2, 0, 0},
    {"sceAtracGetOutputChannel", PSP_RUN(get_output_channels), 2, 0, 0},
    {"sceAtracGetInternalErrorInfo", PSP_RUN(get_decoder_error), 2, 0, 0},
    {0},
};

const psp_library psp_atrac_library = {
    .name = "atrac",
    .functions = functions,
    .state_size = sizeof(atrac),
    .state_fields =
        (const psp_field[]){PSP_NUMBER(atrac, contexts), PSP_NUMBERS(atrac, codecs), PSP_NUMBER(atrac, taken), {0}},
    .open = open_atrac,
};
