/* The one channel with a rate of its own, which sceAudioSRC, sceAudioOutput2 and sceVaudio share. It holds two
 * buffers, and a call that adds the second waits for the first to end. */
#include "engine/psp/devices/sound/mixer.h"
#include "engine/psp/kernel/timers.h"
#include "engine/psp/kernel/waits.h"

#define ERROR_RATE 0x8026000aU
#define ERROR_NOT_SUPPORTED 0x80000003U

enum { SHORTEST_BUFFER = 17, LONGEST_BUFFER = 4111, LOUDEST = 0xfffff, STEREO = 2, SURROUND = 4, PAIR_SIZE = 4 };

/* A buffer is free again this many samples before it has all been heard. */
enum { FIFO_SAMPLES = 4, EFFECTS_MICROSECONDS = 100 };

typedef struct buffer {
    uint32_t address, length, volume;
} buffer;

typedef struct resampler {
    uint32_t length; /* 0 while it is not reserved */
    uint32_t rate;
    buffer queue[2];
    uint32_t queued;
    uint32_t phase; /* in the first buffer, in 44,100ths of its samples */
    uint64_t mixed_until;
    bool effects_reserved;
} resampler;

static const psp_field buffer_fields[] = {
    PSP_NUMBER(buffer, address), PSP_NUMBER(buffer, length), PSP_NUMBER(buffer, volume), {0}};
static const psp_field fields[] = {PSP_NUMBER(resampler, length),
                                   PSP_NUMBER(resampler, rate),
                                   PSP_STRUCTS(resampler, queue, buffer_fields),
                                   PSP_NUMBER(resampler, queued),
                                   PSP_NUMBER(resampler, phase),
                                   PSP_NUMBER(resampler, mixed_until),
                                   PSP_BOOL(resampler, effects_reserved),
                                   {0}};

extern const psp_library psp_resampler_library;

/* Its id is how few buffers must be left. */
static const psp_wait_type buffer_wait = {.name = "the resampling audio channel"};

static resampler *resampler_of(psp_machine *psp)
{
    return psp_state(psp, &psp_resampler_library);
}

static uint32_t samples_to_end(const resampler *state)
{
    uint32_t end = RTR_MIN(state->queue[0].length, (uint32_t)LONGEST_BUFFER) * PSP_SAMPLE_RATE;
    return state->queued && state->rate && state->phase < end ? (end - state->phase - 1) / state->rate + 1 : 0;
}

static void mix_until(psp_machine *psp, uint64_t time)
{
    resampler *state = resampler_of(psp);
    const buffer *playing = &state->queue[0];
    for (uint32_t left = samples_to_end(state); left && state->mixed_until < time; left--) {
        psp_mix(psp, state->mixed_until++, playing->address + state->phase / PSP_SAMPLE_RATE * PAIR_SIZE, false,
                (uint32_t[]){playing->volume, playing->volume});
        state->phase += state->rate;
    }
}

static void finish_buffer(psp_machine *psp, uint32_t argument, uint32_t result);
static const psp_handler end_handler = {"audio buffer ended", finish_buffer};

static void schedule_end(psp_machine *psp)
{
    const resampler *state = resampler_of(psp);
    psp_timer_set(psp, &end_handler, 0, psp_cycle_of(state->mixed_until + samples_to_end(state) - FIFO_SAMPLES));
}

static void finish_buffer(psp_machine *psp, uint32_t argument PSP_UNUSED, uint32_t result PSP_UNUSED)
{
    resampler *state = resampler_of(psp);
    mix_until(psp, UINT64_MAX);
    state->phase -= state->queue[0].length * PSP_SAMPLE_RATE;
    state->queue[0] = state->queue[1];
    state->queued = state->queued > 1;
    psp_wake_all(psp, &buffer_wait, 1, state->length);
    if (state->queued)
        schedule_end(psp);
    else
        psp_wake_all(psp, &buffer_wait, 0, 0);
}

static uint32_t output(psp_machine *psp, uint32_t volume, uint32_t samples)
{
    resampler *state = resampler_of(psp);
    if (volume > LOUDEST)
        return PSP_AUDIO_ERROR_VOLUME;
    if (!state->length)
        return PSP_AUDIO_ERROR_NOT_RESERVED;
    if (state->queued >= RTR_COUNT(state->queue))
        return PSP_AUDIO_ERROR_BUSY;
    if (!samples)
        return state->queued ? psp_block(psp, &(psp_wait){.type = &buffer_wait}) : 0;
    state->queue[state->queued++] = (buffer){samples, state->length, volume};
    if (state->queued > 1)
        return psp_block(psp, &(psp_wait){.type = &buffer_wait, .id = 1});
    state->phase = 0;
    state->mixed_until = RTR_MAX(state->mixed_until, psp_sample_at(psp->cycles));
    schedule_end(psp);
    return psp_check_can_wait(psp) ? psp_check_can_wait(psp) : state->length;
}

static uint32_t reserve(psp_machine *psp, uint32_t sample_count, uint32_t frequency, uint32_t format)
{
    /* From pspautotests' audio/output2/reserve. */
    static const uint32_t rates[] = {8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000};
    resampler *state = resampler_of(psp);
    uint32_t length = sample_count & INT32_MAX, rate = frequency ? frequency : PSP_SAMPLE_RATE;
    if (format == SURROUND)
        return ERROR_NOT_SUPPORTED;
    if (format != STEREO || !psp_is_within(length, SHORTEST_BUFFER, LONGEST_BUFFER))
        return PSP_ERROR_INVALID_SIZE;
    size_t known = 0;
    while (known < RTR_COUNT(rates) && rates[known] != rate)
        known++;
    if (known == RTR_COUNT(rates))
        return ERROR_RATE;
    if (state->length)
        return PSP_AUDIO_ERROR_RESERVED;
    state->length = length;
    state->rate = rate;
    return 0;
}

PSP_ANSWER_TO(reserve_at_full_rate, (sample_count), reserve(psp, sample_count, PSP_SAMPLE_RATE, STEREO))

static uint32_t release(psp_machine *psp)
{
    resampler *state = resampler_of(psp);
    if (!state->length)
        return PSP_AUDIO_ERROR_NOT_RESERVED;
    if (state->queued)
        return PSP_AUDIO_ERROR_RESERVED;
    state->length = 0;
    return 0;
}

static uint32_t set_length(psp_machine *psp, uint32_t length)
{
    if (!psp_is_within(length, SHORTEST_BUFFER, LONGEST_BUFFER))
        return PSP_AUDIO_ERROR_SAMPLE_COUNT;
    if (!resampler_of(psp)->length)
        return PSP_AUDIO_ERROR_NOT_RESERVED;
    resampler_of(psp)->length = length;
    return 0;
}

static uint32_t get_samples_left(psp_machine *psp)
{
    const resampler *state = resampler_of(psp);
    return state->length ? state->queued * state->length : PSP_AUDIO_ERROR_NOT_RESERVED;
}

static uint32_t reserve_with_effects(psp_machine *psp, uint32_t sample_count, uint32_t frequency, uint32_t format)
{
    if (sample_count != 256 && sample_count != 1024 && sample_count != 2048)
        return PSP_ERROR_INVALID_SIZE;
    if (format != STEREO)
        return PSP_ERROR_INVALID_FORMAT;
    if (resampler_of(psp)->effects_reserved)
        return PSP_ERROR_BUSY;
    resampler_of(psp)->effects_reserved = true;
    return psp_return_after(psp, EFFECTS_MICROSECONDS, reserve(psp, sample_count, frequency, format));
}

static uint32_t release_with_effects(psp_machine *psp)
{
    if (!resampler_of(psp)->effects_reserved)
        return PSP_AUDIO_ERROR_NOT_RESERVED;
    resampler_of(psp)->effects_reserved = false;
    return release(psp);
}

static void end_frame(psp_machine *psp)
{
    mix_until(psp, psp_sample_at((psp->frame + 1) * PSP_FRAME_CYCLES));
}

static const psp_function functions[] = {
    {"sceAudioSRCChReserve", PSP_RUN(reserve), 3, 0, 0},
    {"sceAudioSRCChRelease", PSP_RUN(release), 0, 0, 0},
    {"sceAudioSRCOutputBlocking", PSP_RUN(output), 2, 0, 0},
    {"sceAudioOutput2Reserve", PSP_RUN(reserve_at_full_rate), 1, 0, 0},
    {"sceAudioOutput2Release", PSP_RUN(release), 0, 0, 0},
    {"sceAudioOutput2OutputBlocking", PSP_RUN(output), 2, 0, 0},
    {"sceAudioOutput2ChangeLength", PSP_RUN(set_length), 1, 0, 0},
    {"sceAudioOutput2GetRestSample", PSP_RUN(get_samples_left), 0, 0, 0},
    {"sceVaudioChReserve", PSP_RUN(reserve_with_effects), 3, 0, 0},
    {"sceVaudioChRelease", PSP_RUN(release_with_effects), 0, 0, 0},
    {"sceVaudioOutputBlocking", PSP_RUN(output), 2, 0, 0},
    {0},
};

const psp_library psp_resampler_library = {
    .name = "resampler",
    .functions = functions,
    .state_size = sizeof(resampler),
    .state_fields = fields,
    .wait_types = (const psp_wait_type *const[]){&buffer_wait, NULL},
    .handlers = (const psp_handler *const[]){&end_handler, NULL},
    .end_frame = end_frame,
};
