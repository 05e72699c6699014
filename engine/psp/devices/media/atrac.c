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
static uint32_t call_on_track(psp_machine *psp, uint32_t (*call)(psp_machine *, psp_track *, const uint32_t *),
                              const uint32_t *arguments)
{
    psp_track *track = track_of(psp, arguments[0]);
    uint32_t result = check_playable(track);
    if (result)
        return result;
    psp_track copy = *track;
    result = call(psp, &copy, arguments);
    *track = copy;
    return result;
}

/* Defines a call whose first argument is the id of a track that has data. */
#define TRACK_CALL(name) \
    static uint32_t name##_of(psp_machine *psp, psp_track *track, const uint32_t *arguments); \
    static uint32_t name(psp_machine *psp, const uint32_t *arguments) \
    { \
        return call_on_track(psp, name##_of, arguments); \
    } \
    static uint32_t name##_of(psp_machine *psp PSP_UNUSED, psp_track *track PSP_UNUSED, \
                              const uint32_t *arguments PSP_UNUSED)
#define TRACK_QUERY(name, value) \
    TRACK_CALL(name) \
    { \
        psp_write_optional(psp, arguments[1], (uint32_t)(value)); \
        return 0; \
    }

static uint32_t share_out(psp_machine *psp, const uint32_t *arguments)
{
    atrac *state = atrac_of(psp);
    if (state->taken)
        return PSP_ERROR_BUSY;
    memset(state->codecs, 0, sizeof state->codecs);
    if (!arguments[0] && !arguments[1])
        return psp_return_after(psp, DECODE_MICROSECONDS, 0);
    int32_t plain = RTR_MAX((int32_t)arguments[0], 0), plus = RTR_MAX((int32_t)arguments[1], 0), shares = ID_COUNT;
    uint32_t *next = state->codecs;
    for (; plus && shares >= 2; plus--, shares -= 2)
        *next++ = PSP_ATRAC3_PLUS;
    for (; plain && shares; plain--, shares--)
        *next++ = PSP_ATRAC3;
    return plain || plus ? PSP_ERROR_EXHAUSTED : 0;
}

static uint32_t take_id(psp_machine *psp, const uint32_t *arguments)
{
    atrac *state = atrac_of(psp);
    if (arguments[0] != PSP_ATRAC3 && arguments[0] != PSP_ATRAC3_PLUS)
        return ERROR_BAD_CODEC;
    if (!state->contexts) {
        state->contexts = psp_allocate(psp, PSP_PARTITION_KERNEL, PSP_PLACE_HIGH, ID_COUNT * CONTEXT_SIZE, 0);
        if (!state->contexts)
            return PSP_ERROR_NO_MEMORY;
        psp_fill(psp, state->contexts, 0, ID_COUNT * CONTEXT_SIZE);
    }
    for (uint32_t id = 0; id < ID_COUNT; id++) {
        if (state->codecs[id] != arguments[0] || state->taken >> id & 1)
            continue;
        state->taken |= 1U << id;
        psp_track *track = track_of(psp, id);
        if (track)
            track->state = PSP_TRACK_EMPTY;
        return id;
    }
    return ERROR_NO_ID_LEFT;
}

static uint32_t release_id(psp_machine *psp, const uint32_t *arguments)
{
    if (!context_of(psp, arguments[0]))
        return ERROR_BAD_ID;
    atrac_of(psp)->taken &= ~(1U << arguments[0]);
    return 0;
}

/* With an id of -1, takes one and gives it. */
static uint32_t load(psp_machine *psp, uint32_t id, uint32_t buffer, uint32_t filled, uint32_t size)
{
    psp_track opened = {0};
    uint32_t result = filled > size ? ERROR_READ_SIZE : psp_track_open(psp, &opened, buffer, filled, size);
    if (!result && id == UINT32_MAX)
        result = id = take_id(psp, (uint32_t[]){opened.codec});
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

PSP_ANSWER(load_part, context_of(psp, arguments[0]) ? load(psp, arguments[0], arguments[1], arguments[2], arguments[3])
                                                    : ERROR_BAD_ID)
PSP_ANSWER(load_all, load_part(psp, (uint32_t[]){arguments[0], arguments[1], arguments[2], arguments[2]}))
PSP_ANSWER(load_part_anew, load(psp, UINT32_MAX, arguments[0], arguments[1], arguments[2]))
PSP_ANSWER(load_all_anew, load(psp, UINT32_MAX, arguments[0], arguments[1], arguments[1]))
PSP_ANSWER(get_context, context_of(psp, arguments[0]))

static bool lacks_second(const psp_track *track)
{
    return track->state == PSP_TRACK_TRAILED && !track->second_size;
}

TRACK_CALL(decode)
{
    uint32_t samples = psp_track_next_samples(track), result = psp_track_advance(track);
    if (!result && arguments[1]) {
        psp_unimplemented(psp, "ATRAC3 decoding, for which silence stands in");
        psp_fill(psp, arguments[1], 0, samples * PAIR_SIZE);
    }
    psp_write_optional(psp, arguments[2], result ? 0 : samples);
    psp_write_optional(psp, arguments[3], track->position > track->last);
    psp_write_optional(psp, arguments[4], (uint32_t)psp_track_frames_held(track));
    return result ? result : psp_return_after(psp, DECODE_MICROSECONDS, 0);
}

TRACK_CALL(get_wanted)
{
    psp_track_request request = psp_track_wanted(track);
    psp_write_optional(psp, arguments[1], request.address);
    psp_write_optional(psp, arguments[2], request.size);
    psp_write_optional(psp, arguments[3], request.offset);
    return 0;
}

TRACK_CALL(add_data)
{
    if (track->state == PSP_TRACK_WHOLE)
        return ERROR_ALL_LOADED;
    if (arguments[1] > psp_track_wanted(track).size)
        return ERROR_TOO_MUCH;
    psp_track_add(track, arguments[1]);
    return 0;
}

static uint32_t check_seek(const psp_track *track, uint32_t sample)
{
    return lacks_second(track) ? ERROR_NEEDS_SECOND : track->first + sample > track->last ? ERROR_BAD_SAMPLE : 0;
}

TRACK_CALL(get_wanted_at)
{
    if (check_seek(track, arguments[1]))
        return check_seek(track, arguments[1]);
    psp_track_request requests[] = {psp_track_wanted_at(track, track->first + arguments[1]),
                                    {.address = track->buffer}};
    psp_write(psp, arguments[2], requests, sizeof requests);
    return 0;
}

TRACK_CALL(seek)
{
    if (check_seek(track, arguments[1]))
        return check_seek(track, arguments[1]);
    psp_track_request request = psp_track_wanted_at(track, track->first + arguments[1]);
    if (arguments[2] < request.least_size || arguments[2] > request.size)
        return ERROR_FIRST_SIZE;
    if (arguments[3])
        return ERROR_SECOND_SIZE;
    psp_track_seek(track, track->first + arguments[1], arguments[2]);
    return psp_return_after(psp, DECODE_MICROSECONDS, 0);
}

TRACK_CALL(needs_second)
{
    return track->state == PSP_TRACK_TRAILED;
}

TRACK_CALL(describe_second)
{
    bool needed = track->state == PSP_TRACK_TRAILED;
    psp_write_optional(psp, arguments[1], needed ? psp_track_trailer(track) : 0);
    psp_write_optional(psp, arguments[2], needed ? track->data_end - psp_track_trailer(track) : 0);
    return needed ? 0 : ERROR_NO_SECOND;
}

TRACK_CALL(set_second)
{
    enum { LEAST_FRAMES = 3 };
    if (arguments[2] < RTR_MIN((uint32_t)LEAST_FRAMES * track->frame_size, track->data_end - psp_track_trailer(track)))
        return PSP_TRACK_ERROR_TOO_SMALL;
    if (track->state != PSP_TRACK_TRAILED)
        return ERROR_NO_SECOND;
    track->second = arguments[1];
    track->second_size = arguments[2];
    return 0;
}

TRACK_CALL(get_extent)
{
    psp_write_optional(psp, arguments[1], track->last - track->first);
    psp_write_optional(psp, arguments[2], track->loop_end ? track->loop_start - track->first : UINT32_MAX);
    psp_write_optional(psp, arguments[3], track->loop_end ? track->loop_end - track->first : UINT32_MAX);
    return 0;
}

TRACK_CALL(get_position)
{
    if (track->position > track->last)
        return PSP_TRACK_ERROR_ENDED;
    psp_write_optional(psp, arguments[1], track->position - track->first);
    return 0;
}

TRACK_CALL(get_loops)
{
    psp_write_optional(psp, arguments[1], (uint32_t)track->loops);
    psp_write_optional(psp, arguments[2], track->loop_end && track->position <= track->loop_end);
    return 0;
}

TRACK_CALL(set_loops)
{
    if (!track->loop_end)
        return ERROR_NO_LOOP;
    track->loops = (int32_t)arguments[1];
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
    share_out(psp, (uint32_t[]){2, 2});
    return true;
}

static const psp_function functions[] = {
    {"sceAtracReinit", share_out, 2, 0, 0},
    {"sceAtracGetAtracID", take_id, 1, 0, 0},
    {"sceAtracReleaseAtracID", release_id, 1, 0, 0},
    {"sceAtracSetData", load_all, 3, 0, 0},
    {"sceAtracSetHalfwayBuffer", load_part, 4, 0, 0},
    {"sceAtracSetDataAndGetID", load_all_anew, 2, 0, 0},
    {"sceAtracSetHalfwayBufferAndGetID", load_part_anew, 3, 0, 0},
    {"_sceAtracGetContextAddress", get_context, 1, 0, 0},
    {"sceAtracDecodeData", decode, 5, 0, 0},
    {"sceAtracGetStreamDataInfo", get_wanted, 4, 0, 0},
    {"sceAtracAddStreamData", add_data, 2, 0, 0},
    {"sceAtracGetBufferInfoForResetting", get_wanted_at, 3, 0, 0},
    {"sceAtracGetBufferInfoForReseting", get_wanted_at, 3, 0, 0},
    {"sceAtracResetPlayPosition", seek, 4, 0, 0},
    {"sceAtracIsSecondBufferNeeded", needs_second, 1, 0, 0},
    {"sceAtracGetSecondBufferInfo", describe_second, 3, 0, 0},
    {"sceAtracSetSecondBuffer", set_second, 3, 0, 0},
    {"sceAtracGetSoundSample", get_extent, 4, 0, 0},
    {"sceAtracGetNextDecodePosition", get_position, 2, 0, 0},
    {"sceAtracGetLoopStatus", get_loops, 3, 0, 0},
    {"sceAtracSetLoopNum", set_loops, 2, 0, 0},
    {"sceAtracGetRemainFrame", get_frames_held, 2, 0, 0},
    {"sceAtracGetNextSample", get_next_samples, 2, 0, 0},
    {"sceAtracGetMaxSample", get_frame_samples, 2, 0, 0},
    {"sceAtracGetBitrate", get_bit_rate, 2, 0, 0},
    {"sceAtracGetChannel", get_channels, 2, 0, 0},
    {"sceAtracGetOutputChannel", get_output_channels, 2, 0, 0},
    {"sceAtracGetInternalErrorInfo", get_decoder_error, 2, 0, 0},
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
