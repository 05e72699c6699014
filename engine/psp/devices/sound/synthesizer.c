/* sceSasCore: 32 voices with envelopes, mixed a grain at a time. All its state is in the program's SasCore. */
#include "engine/psp/devices/sound/mixer.h"
#include "engine/psp/devices/sound/voice.h"
#include "engine/psp/kernel/waits.h"

#define ERROR_NOT_POSSIBLE 0x80000004U
#define ERROR_GRAIN 0x80420001U
#define ERROR_VOICE_COUNT 0x80420002U
#define ERROR_OUTPUT_MODE 0x80420003U
#define ERROR_SAMPLE_RATE 0x80420004U
#define ERROR_ADDRESS 0x80420005U
#define ERROR_VOICE 0x80420010U
#define ERROR_NOISE_CLOCK 0x80420011U
#define ERROR_PITCH 0x80420012U
#define ERROR_CURVE 0x80420013U
#define ERROR_ADPCM_SIZE 0x80420014U
#define ERROR_LOOP 0x80420015U
#define ERROR_VOICE_STATE 0x80420016U
#define ERROR_VOLUME 0x80420018U
#define ERROR_RATE 0x80420019U
#define ERROR_PCM_SIZE 0x8042001aU
#define ERROR_EFFECT 0x80420020U
#define ERROR_FEEDBACK 0x80420021U
#define ERROR_DELAY 0x80420022U
#define ERROR_EFFECT_VOLUME 0x80420023U

enum { VOICE_COUNT = 32, CORE_ALIGNMENT = 64, GRAIN_STEP = 32, SMALLEST_GRAIN = 64, LARGEST_GRAIN = 2048 };
enum { STEREO, FOUR_PLANES, PLANE_COUNT = 4, NO_EFFECT = -1, LAST_EFFECT = 8, DRY = 1, WET = 2 };
enum { LONGEST_PCM = 0x10000, FASTEST_NOISE = 63, LONGEST_DELAY = 127, MIX_MICROSECONDS = 250 };

typedef struct core {
    uint32_t driver;
    int8_t effect;
    uint8_t reserved, delay, feedback, grain_steps, output_mode, paths, busy;
    uint16_t effect_volumes[2];
    uint32_t ended;
    psp_voice voices[VOICE_COUNT];
    psp_playhead playheads[VOICE_COUNT];
} core;

_Static_assert(sizeof(psp_voice) == 56 && sizeof(psp_playhead) == 56, "the firmware's layout");

static core *core_at(psp_machine *psp, uint32_t address)
{
    bool usable = address % CORE_ALIGNMENT == 0 && psp_is_mapped(address, sizeof(core));
    return usable ? (core *)(void *)psp_writable(psp, address, sizeof(core)) : NULL;
}

/* Each defines a call whose first parameter is `core_address`. That of a voice goes on with its `number`. */
#define CORE_CALL(name, ...) \
    static uint32_t name##_in(psp_machine *psp, core *sas, PSP_WORDS(__VA_ARGS__)); \
    static uint32_t name(psp_machine *psp, PSP_WORDS(__VA_ARGS__)) \
    { \
        core *sas = core_at(psp, core_address); \
        return sas ? name##_in(psp, sas, __VA_ARGS__) : ERROR_ADDRESS; \
    } \
    static uint32_t name##_in(psp_machine *psp PSP_UNUSED, core *sas, PSP_WORDS(__VA_ARGS__))
#define VOICE_CALL(name, ...) \
    static uint32_t name##_on(psp_voice *voice, PSP_WORDS(__VA_ARGS__)); \
    CORE_CALL(name, __VA_ARGS__) \
    { \
        return number < VOICE_COUNT ? name##_on(&sas->voices[number], __VA_ARGS__) : ERROR_VOICE; \
    } \
    static uint32_t name##_on(psp_voice *voice, PSP_WORDS(__VA_ARGS__))

static bool is_grain(uint32_t samples)
{
    return psp_is_within(samples, SMALLEST_GRAIN, LARGEST_GRAIN) && samples % GRAIN_STEP == 0;
}

CORE_CALL(initialize, core_address, grain, voice_count, output_mode, sample_rate)
{
    if (!is_grain(grain))
        return ERROR_GRAIN;
    if (!psp_is_within(voice_count, 1, VOICE_COUNT))
        return ERROR_VOICE_COUNT;
    if (output_mode > FOUR_PLANES)
        return ERROR_OUTPUT_MODE;
    if (sample_rate != PSP_SAMPLE_RATE)
        return ERROR_SAMPLE_RATE;
    *sas = (core){.effect = NO_EFFECT,
                  .grain_steps = (uint8_t)(grain / GRAIN_STEP),
                  .output_mode = (uint8_t)output_mode,
                  .paths = DRY,
                  .ended = UINT32_MAX};
    for (size_t i = 0; i < VOICE_COUNT; i++)
        sas->voices[i] = (psp_voice){.pitch = PSP_VOICE_UNITY,
                                     .volumes = {PSP_VOICE_UNITY, PSP_VOICE_UNITY, PSP_VOICE_UNITY, PSP_VOICE_UNITY},
                                     .curves = {PSP_RISE, PSP_FALL, PSP_RISE, PSP_FALL},
                                     .phase = PSP_SILENT};
    return 0;
}

static uint32_t grain_of(const core *sas)
{
    return RTR_MIN((uint32_t)sas->grain_steps * GRAIN_STEP, (uint32_t)LARGEST_GRAIN);
}

static void sum_voices(psp_machine *psp, core *sas, uint32_t grain, int32_t sums[][PLANE_COUNT])
{
    memset(sums, 0, grain * sizeof *sums);
    sas->ended = 0;
    for (unsigned number = 0; number < VOICE_COUNT; number++) {
        psp_voice *voice = &sas->voices[number];
        for (uint32_t i = 0; i < grain && !voice->paused && voice->phase != PSP_SILENT; i++) {
            int32_t sample = psp_voice_next(psp, voice, &sas->playheads[number]);
            for (int plane = 0; plane < PLANE_COUNT; plane++)
                sums[i][plane] += sample * voice->volumes[plane] >> 12;
        }
        sas->ended |= (uint32_t)(voice->phase == PSP_SILENT) << number;
    }
}

/* What is already in a stereo buffer is kept at these volumes. */
static uint32_t render(psp_machine *psp, core *sas, uint32_t address, const uint32_t kept[2])
{
    uint32_t grain = grain_of(sas), planes = sas->output_mode == STEREO ? 2 : PLANE_COUNT;
    int32_t sums[LARGEST_GRAIN][PLANE_COUNT];
    int16_t output[LARGEST_GRAIN * PLANE_COUNT] = {0};
    sum_voices(psp, sas, grain, sums);
    psp_read(psp, address, output, grain * planes * (uint32_t)sizeof *output);
    if (planes == 2 && sas->paths & WET && sas->effect != NO_EFFECT &&
        (sas->effect_volumes[0] | sas->effect_volumes[1]))
        psp_unimplemented(psp, "reverb, without which the sound is dry");
    for (uint32_t i = 0; i < grain; i++)
        for (uint32_t plane = 0; plane < planes; plane++) {
            if (planes == PLANE_COUNT) {
                output[plane * grain + i] = psp_saturate(sums[i][plane]);
                continue;
            }
            int64_t sum = output[2 * i + plane] * (int64_t)(int32_t)kept[plane] >> 12;
            sum += sas->paths & DRY ? sums[i][plane] : 0;
            if (sas->paths & WET && sas->effect == NO_EFFECT)
                sum += (int64_t)sums[i][2 + plane] * sas->effect_volumes[plane] >> 12;
            output[2 * i + plane] = psp_saturate(sum);
        }
    psp_write(psp, address, output, grain * planes * (uint32_t)sizeof *output);
    return psp_return_after(psp, MIX_MICROSECONDS, 0);
}

CORE_CALL(synthesize, core_address, output)
{
    return render(psp, sas, output, (uint32_t[]){0, 0});
}

CORE_CALL(synthesize_onto, core_address, output, left, right)
{
    return sas->output_mode == STEREO ? render(psp, sas, output, (uint32_t[]){left, right}) : ERROR_NOT_POSSIBLE;
}

CORE_CALL(get_ended, core_address)
{
    return sas->ended;
}

CORE_CALL(get_grain, core_address)
{
    return grain_of(sas);
}

CORE_CALL(set_grain, core_address, grain)
{
    if (!is_grain(grain))
        return ERROR_GRAIN;
    sas->grain_steps = (uint8_t)(grain / GRAIN_STEP);
    return 0;
}

CORE_CALL(get_output_mode, core_address)
{
    return sas->output_mode;
}

CORE_CALL(set_output_mode, core_address, mode)
{
    if (mode > FOUR_PLANES)
        return ERROR_OUTPUT_MODE;
    sas->output_mode = (uint8_t)mode;
    return 0;
}

CORE_CALL(get_paused, core_address)
{
    uint32_t paused = 0;
    for (unsigned i = 0; i < VOICE_COUNT; i++)
        paused |= (uint32_t)(sas->voices[i].paused != 0) << i;
    return paused;
}

CORE_CALL(set_paused, core_address, voices, paused)
{
    for (unsigned i = 0; i < VOICE_COUNT; i++)
        if (voices >> i & 1)
            sas->voices[i].paused = paused != 0;
    return 0;
}

CORE_CALL(get_heights, core_address, address)
{
    for (uint32_t i = 0; i < VOICE_COUNT; i++)
        psp_write32(psp, address + 4 * i, (uint32_t)sas->voices[i].height);
    return 0;
}

CORE_CALL(set_effect, core_address, effect)
{
    if (!psp_is_within(effect, NO_EFFECT, LAST_EFFECT))
        return ERROR_EFFECT;
    sas->effect = (int8_t)effect;
    return 0;
}

CORE_CALL(set_echo, core_address, delay, feedback)
{
    if (delay > LONGEST_DELAY || feedback > LONGEST_DELAY)
        return delay > LONGEST_DELAY ? ERROR_DELAY : ERROR_FEEDBACK;
    sas->delay = (uint8_t)delay;
    sas->feedback = (uint8_t)feedback;
    return 0;
}

CORE_CALL(set_effect_volumes, core_address, left, right)
{
    if (left > PSP_VOICE_UNITY || right > PSP_VOICE_UNITY)
        return ERROR_EFFECT_VOLUME;
    sas->effect_volumes[0] = (uint16_t)left;
    sas->effect_volumes[1] = (uint16_t)right;
    return 0;
}

CORE_CALL(set_paths, core_address, dry, wet)
{
    sas->paths = (uint8_t)((dry ? DRY : 0) | (wet ? WET : 0));
    return 0;
}

CORE_CALL(key_on, core_address, number)
{
    if (number >= VOICE_COUNT)
        return ERROR_VOICE;
    psp_voice *voice = &sas->voices[number];
    if (voice->keyed || voice->paused)
        return ERROR_VOICE_STATE;
    psp_voice_start(voice, &sas->playheads[number]);
    return 0;
}

VOICE_CALL(key_off, core_address, number)
{
    if (!voice->keyed || voice->paused)
        return ERROR_VOICE_STATE;
    voice->keyed = false;
    voice->phase = PSP_RELEASE;
    return 0;
}

static uint32_t set_source(psp_voice *voice, enum psp_voice_source source, uint32_t address, uint32_t size, bool loops)
{
    voice->source = (uint8_t)source;
    voice->address = address;
    voice->size = size;
    voice->loops = loops;
    return 0;
}

VOICE_CALL(set_adpcm, core_address, number, address, size, loops)
{
    if (!size || size % PSP_ADPCM_BLOCK_SIZE)
        return ERROR_ADPCM_SIZE;
    return loops > 1 ? ERROR_LOOP : set_source(voice, PSP_VOICE_ADPCM, address, size, loops);
}

VOICE_CALL(set_pcm, core_address, number, address, size, loop_start)
{
    if (!psp_is_within(size, 1, LONGEST_PCM))
        return ERROR_PCM_SIZE;
    if ((int32_t)loop_start >= (int32_t)size)
        return ERROR_LOOP;
    voice->loop_start = loop_start;
    return set_source(voice, PSP_VOICE_PCM, address, size, (int32_t)loop_start >= 0);
}

VOICE_CALL(set_noise, core_address, number, clock)
{
    return clock > FASTEST_NOISE ? ERROR_NOISE_CLOCK : set_source(voice, PSP_VOICE_NOISE, 0, clock, false);
}

VOICE_CALL(set_pitch, core_address, number, pitch)
{
    if (pitch > 4 * PSP_VOICE_UNITY)
        return ERROR_PITCH;
    voice->pitch = (uint16_t)pitch;
    return 0;
}

VOICE_CALL(set_volumes, core_address, number, left, right, wet_left, wet_right)
{
    uint32_t volumes[] = {left, right, wet_left, wet_right};
    for (int i = 0; i < PLANE_COUNT; i++)
        if (!psp_is_within(volumes[i], -PSP_VOICE_UNITY, PSP_VOICE_UNITY))
            return ERROR_VOLUME;
    for (int i = 0; i < PLANE_COUNT; i++)
        voice->volumes[i] = (int16_t)volumes[i];
    return 0;
}

/* In these two, the bits of `phases` say which of the four values count. */
VOICE_CALL(set_rates, core_address, number, phases, attack, decay, sustain, release)
{
    uint32_t rates[] = {attack, decay, sustain, release};
    for (int phase = 0; phase < PSP_PHASE_COUNT; phase++)
        if (phases >> phase & 1 && rates[phase] > INT32_MAX)
            return ERROR_RATE;
    for (int phase = 0; phase < PSP_PHASE_COUNT; phase++)
        if (phases >> phase & 1)
            voice->rates[phase] = (int32_t)rates[phase];
    return 0;
}

/* The even curves rise, as an attack must, and the odd ones do not. */
VOICE_CALL(set_curves, core_address, number, phases, attack, decay, sustain, release)
{
    uint32_t curves[] = {attack, decay, sustain, release};
    for (int phase = 0; phase < PSP_PHASE_COUNT; phase++) {
        uint32_t curve = curves[phase] & INT32_MAX;
        bool suits = phase == PSP_SUSTAIN || (curve % 2 == 0) == (phase == PSP_ATTACK);
        if (phases >> phase & 1 && (curve > PSP_HOLD || !suits))
            return ERROR_CURVE;
    }
    for (int phase = 0; phase < PSP_PHASE_COUNT; phase++)
        if (phases >> phase & 1)
            voice->curves[phase] = (uint8_t)curves[phase];
    return 0;
}

VOICE_CALL(set_packed_envelope, core_address, number, first, second)
{
    return psp_voice_set_packed_envelope(voice, first, second) ? 0 : ERROR_CURVE;
}

VOICE_CALL(set_sustain_level, core_address, number, level)
{
    voice->sustain_level = (int32_t)level;
    return 0;
}

VOICE_CALL(get_height, core_address, number)
{
    return (uint32_t)voice->height;
}

static const psp_function functions[] = {
    {"__sceSasInit", PSP_RUN(initialize), 5, 0, 0x42778a9f},
    {"__sceSasCore", PSP_RUN(synthesize), 2, 0, 0xa3589d81},
    {"__sceSasCoreWithMix", PSP_RUN(synthesize_onto), 4, 0, 0x50a14dfc},
    {"__sceSasGetEndFlag", PSP_RUN(get_ended), 1, 0, 0x68a46b95},
    {"__sceSasGetGrain", PSP_RUN(get_grain), 1, 0, 0xbd11b7c2},
    {"__sceSasSetGrain", PSP_RUN(set_grain), 2, 0, 0xd1e0a01e},
    {"__sceSasGetOutputmode", PSP_RUN(get_output_mode), 1, 0, 0xe175ef66},
    {"__sceSasSetOutputmode", PSP_RUN(set_output_mode), 2, 0, 0xe855bf76},
    {"__sceSasGetPauseFlag", PSP_RUN(get_paused), 1, 0, 0x2c8e6ab3},
    {"__sceSasSetPause", PSP_RUN(set_paused), 3, 0, 0x787d04d5},
    {"__sceSasGetAllEnvelopeHeights", PSP_RUN(get_heights), 2, 0, 0x07f58c24},
    {"__sceSasRevType", PSP_RUN(set_effect), 2, 0, 0x33d4ab37},
    {"__sceSasRevParam", PSP_RUN(set_echo), 3, 0, 0x267a6dd2},
    {"__sceSasRevEVOL", PSP_RUN(set_effect_volumes), 3, 0, 0xd5a229c9},
    {"__sceSasRevVON", PSP_RUN(set_paths), 3, 0, 0xf983b186},
    {"__sceSasSetKeyOn", PSP_RUN(key_on), 2, 0, 0x76f01aca},
    {"__sceSasSetKeyOff", PSP_RUN(key_off), 2, 0, 0xa0cf2fa4},
    {"__sceSasSetVoice", PSP_RUN(set_adpcm), 5, 0, 0x99944089},
    {"__sceSasSetVoicePCM", PSP_RUN(set_pcm), 5, 0, 0xe1cd9561},
    {"__sceSasSetNoise", PSP_RUN(set_noise), 3, 0, 0xb7660a23},
    {"__sceSasSetPitch", PSP_RUN(set_pitch), 3, 0, 0xad84d37f},
    {"__sceSasSetVolume", PSP_RUN(set_volumes), 6, 0, 0x440ca7d8},
    {"__sceSasSetADSR", PSP_RUN(set_rates), 7, 0, 0x019b25eb},
    {"__sceSasSetADSRmode", PSP_RUN(set_curves), 7, 0, 0x9ec3676a},
    {"__sceSasSetSimpleADSR", PSP_RUN(set_packed_envelope), 4, 0, 0xcbcd4f79},
    {"__sceSasSetSL", PSP_RUN(set_sustain_level), 3, 0, 0x5f9529f6},
    {"__sceSasGetEnvelopeHeight", PSP_RUN(get_height), 2, 0, 0x74ae582a},
    {0},
};

const psp_library psp_synthesizer_library = {.name = "synthesizer", .functions = functions};
