#include "engine/psp/devices/sound/voice.h"

#include "engine/psp/devices/sound/mixer.h"

enum { FULL_HEIGHT = 1 << 30, START_DELAY = 32, BLOCK_SAMPLES = 28, EXPONENTIAL_BIAS = 0x4000 };
enum { BLOCK_LAST = 1, BLOCK_LOOP_END = 3, BLOCK_LOOP_START = 6, BLOCK_STOP = 7 };

void psp_voice_start(psp_voice *voice, psp_playhead *playhead)
{
    voice->keyed = true;
    voice->phase = PSP_ATTACK;
    voice->height = 0;
    *playhead = (psp_playhead){.delay = START_DELAY};
}

static void silence(psp_voice *voice)
{
    voice->keyed = false;
    voice->phase = PSP_SILENT;
    voice->height = 0;
}

static int64_t follow_curve(uint8_t curve, int64_t height, int64_t rate)
{
    switch (curve) {
    case PSP_RISE:
        return height + rate;
    case PSP_FALL:
        return height - rate;
    case PSP_BENT_RISE:
        return height + (height <= FULL_HEIGHT / 4 * 3 ? rate : rate / 4);
    case PSP_EXPONENTIAL_FALL:
        return height + (-height * rate >> 32);
    case PSP_EXPONENTIAL_RISE:
        return height + ((FULL_HEIGHT - height) * rate >> 32) + EXPONENTIAL_BIAS;
    default:
        return rate;
    }
}

static void step_envelope(psp_voice *voice)
{
    if (voice->phase >= PSP_PHASE_COUNT)
        return;
    int64_t height = follow_curve(voice->curves[voice->phase], voice->height, voice->rates[voice->phase]);
    voice->height = (int32_t)RTR_MIN(RTR_MAX(height, 0), FULL_HEIGHT);
    if (voice->phase == PSP_ATTACK ? height >= FULL_HEIGHT
                                   : voice->phase == PSP_DECAY && height <= voice->sustain_level)
        voice->phase++;
    else if (voice->phase >= PSP_SUSTAIN && height <= 0)
        silence(voice);
}

/* There are five filters. The hardware does not check a block's choice, and reads on past its two lists of weights. */
static int32_t predict(unsigned filter, const psp_playhead *playhead)
{
    /* The PlayStation's ADPCM weights, and then what pspautotests' audio/sascore/vag shows beyond them. */
    static const uint8_t weights[] = {0, 60, 115, 98, 122, 0, 0, 52, 55, 60, 0, 0, 0, 2, 125, 0, 91, 0, 216, 0, 151};
    return (playhead->current * weights[filter] - playhead->previous * weights[filter + 5]) >> 6;
}

/* These give false past the end of the sound. */
static bool read_adpcm(psp_machine *psp, const psp_voice *voice, psp_playhead *playhead, int16_t *sample)
{
    uint32_t number = playhead->position / BLOCK_SAMPLES, within = playhead->position % BLOCK_SAMPLES;
    const uint8_t *block =
        psp_memory_read(psp->memory, voice->address + number * PSP_ADPCM_BLOCK_SIZE, PSP_ADPCM_BLOCK_SIZE);
    if (!block || number >= voice->size / PSP_ADPCM_BLOCK_SIZE || block[1] == BLOCK_STOP)
        return false;
    int32_t nibble = (int16_t)(block[2 + within / 2] >> within % 2 * 4 << 12);
    *sample = psp_saturate((nibble >> (block[0] & 15)) + predict(block[0] >> 4, playhead));
    if (block[1] == BLOCK_LOOP_START)
        playhead->loop_block = number;
    playhead->position++;
    if (within == BLOCK_SAMPLES - 1 && block[1] == BLOCK_LOOP_END && voice->loops)
        playhead->position = playhead->loop_block * BLOCK_SAMPLES;
    else if (within == BLOCK_SAMPLES - 1 && block[1] == BLOCK_LAST)
        playhead->position = UINT32_MAX;
    return true;
}

static bool read_pcm(psp_machine *psp, const psp_voice *voice, psp_playhead *playhead, int16_t *sample)
{
    if (playhead->position >= voice->size && voice->loops)
        playhead->position = voice->loop_start;
    const uint8_t *bytes = psp_memory_read(psp->memory, voice->address + 2 * playhead->position, sizeof *sample);
    if (!bytes || playhead->position++ >= voice->size)
        return false;
    memcpy(sample, bytes, sizeof *sample);
    return true;
}

/* A shift register, whose clock doubles with every four steps of the setting. */
static int16_t read_noise(const psp_voice *voice, psp_playhead *playhead)
{
    enum { PERIOD = 4 << 15 };
    uint32_t level = (uint16_t)playhead->current;
    playhead->position += (4 + voice->size % 4) << (voice->size / 4 % 16);
    if (playhead->position >= PERIOD)
        level = level << 1 | (~(level >> 15 ^ level >> 12 ^ level >> 11 ^ level >> 10) & 1);
    playhead->position %= PERIOD;
    return (int16_t)level;
}

static bool advance(psp_machine *psp, const psp_voice *voice, psp_playhead *playhead)
{
    int16_t sample = 0;
    if (voice->source == PSP_VOICE_NOISE)
        sample = read_noise(voice, playhead);
    else if (!(voice->source == PSP_VOICE_PCM ? read_pcm : read_adpcm)(psp, voice, playhead, &sample))
        return false;
    playhead->previous = playhead->current;
    playhead->current = sample;
    return true;
}

int32_t psp_voice_next(psp_machine *psp, psp_voice *voice, psp_playhead *playhead)
{
    if (voice->phase == PSP_SILENT)
        return 0;
    /* Samples are read ahead for interpolation. PCM begins with its first, and ADPCM one later. */
    if (playhead->delay) {
        if (!--playhead->delay)
            playhead->fraction = voice->source == PSP_VOICE_PCM ? 2 * PSP_VOICE_UNITY : PSP_VOICE_UNITY;
        return 0;
    }
    for (playhead->fraction &= UINT16_MAX; playhead->fraction >= PSP_VOICE_UNITY; playhead->fraction -= PSP_VOICE_UNITY)
        if (!advance(psp, voice, playhead)) {
            silence(voice);
            break;
        }
    int64_t sample =
        playhead->previous + ((playhead->current - playhead->previous) * (int64_t)playhead->fraction >> 12);
    sample = sample * voice->height >> 30;
    playhead->fraction += voice->pitch;
    step_envelope(voice);
    return psp_saturate(sample);
}

/* Seven bits: a shift over a step. The last value means no change at all. */
static int32_t unpack_rate(uint32_t packed, unsigned shift)
{
    packed &= 0x7f;
    return packed == 0x7f ? 0 : (int32_t)RTR_MAX((7 - packed % 4) << shift >> packed / 4, 1);
}

static int32_t halved(uint32_t times)
{
    return times ? (int32_t)(0x80000000U >> times) : INT32_MAX;
}

bool psp_voice_set_packed_envelope(psp_voice *voice, uint32_t first, uint32_t second)
{
    enum { SLOWEST_RELEASE = 31 };
    if (second >> 13 & 1)
        return false;
    uint32_t release = second & SLOWEST_RELEASE;
    bool exponential_release = second >> 5 & 1;
    voice->curves[PSP_ATTACK] = first >> 15 & 1 ? PSP_BENT_RISE : PSP_RISE;
    voice->curves[PSP_DECAY] = PSP_EXPONENTIAL_FALL;
    voice->curves[PSP_SUSTAIN] = second >> 14 & 3;
    voice->curves[PSP_RELEASE] = exponential_release ? PSP_EXPONENTIAL_FALL : PSP_FALL;
    voice->rates[PSP_ATTACK] = unpack_rate(first >> 8, 26);
    voice->rates[PSP_DECAY] = halved(first >> 4 & 15);
    voice->rates[PSP_SUSTAIN] = unpack_rate(second >> 6, voice->curves[PSP_SUSTAIN] == PSP_EXPONENTIAL_FALL ? 24 : 26);
    /* The linear rate's shift wraps round, as the CPU's does. */
    voice->rates[PSP_RELEASE] = release == SLOWEST_RELEASE ? 0
                                : exponential_release      ? halved(release)
                                                           : RTR_MAX(FULL_HEIGHT >> (release + 2) % 32, 1);
    voice->sustain_level = (int32_t)((first & 15) + 1) << 26;
    return true;
}
