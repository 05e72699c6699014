/* sceAudio's eight channels. Each holds one buffer, and while any has samples left the driver takes 64 from each. */
#include "engine/psp/devices/sound/mixer.h"
#include "engine/psp/kernel/timers.h"
#include "engine/psp/kernel/waits.h"

#define ERROR_UNUSED_CHANNEL 0x80260001U
#define ERROR_NO_SUCH_CHANNEL 0x80260003U
#define ERROR_NONE_FREE 0x80260005U
#define ERROR_FORMAT 0x80260007U

enum { CHANNEL_COUNT = 8, BLOCK = 64, LONGEST_BUFFER = 65472, LOUDEST = 0xffff, STEREO = 0, MONO = 0x10 };

typedef struct channel {
    uint32_t length; /* 0 while it is not reserved */
    uint32_t volumes[2];
    uint32_t address, left;
    bool mono;
} channel;

typedef struct channels {
    channel each[CHANNEL_COUNT];
    uint64_t next_block; /* the sample at which the driver runs next, or 0 when it has stopped */
} channels;

static const psp_field channel_fields[] = {PSP_NUMBER(channel, length),  PSP_NUMBERS(channel, volumes),
                                           PSP_NUMBER(channel, address), PSP_NUMBER(channel, left),
                                           PSP_BOOL(channel, mono),      {0}};
static const psp_field fields[] = {PSP_STRUCTS(channels, each, channel_fields), PSP_NUMBER(channels, next_block), {0}};

extern const psp_library psp_channels_library;

/* Its id is the channel, and its data the two volumes and the buffer that come next. */
static const psp_wait_type channel_wait = {.name = "an audio channel"};

static channels *channels_of(psp_machine *psp)
{
    return psp_state(psp, &psp_channels_library);
}

static channel *find_reserved(psp_machine *psp, uint32_t number)
{
    return number < CHANNEL_COUNT && channels_of(psp)->each[number].length ? &channels_of(psp)->each[number] : NULL;
}

static uint32_t why_missing(uint32_t number)
{
    return number < CHANNEL_COUNT ? ERROR_UNUSED_CHANNEL : ERROR_NO_SUCH_CHANNEL;
}

/* A negative volume keeps the present one. */
static void set_volumes(channel *target, const uint32_t volumes[2])
{
    for (int side = 0; side < 2; side++)
        if ((int32_t)volumes[side] >= 0)
            target->volumes[side] = volumes[side];
}

static uint32_t give_buffer(channel *target, const uint32_t request[3])
{
    set_volumes(target, request);
    target->address = request[2];
    target->left = request[2] ? target->length : 0;
    return target->length;
}

static void mix_block(psp_machine *psp, uint32_t argument, uint32_t result);
static const psp_handler block_handler = {"audio block", mix_block};

static void mix_block(psp_machine *psp, uint32_t argument PSP_UNUSED, uint32_t result PSP_UNUSED)
{
    channels *state = channels_of(psp);
    bool playing = false;
    for (uint32_t number = 0; number < CHANNEL_COUNT; number++) {
        channel *source = &state->each[number];
        playing |= source->left > 0;
        for (uint32_t i = 0; i < BLOCK && source->left; i++, source->left--) {
            psp_mix(psp, state->next_block + i, source->address, source->mono, source->volumes);
            source->address += source->mono ? 2 : 4;
        }
        psp_wait *wait = source->left ? NULL : psp_first_waiter(psp, &channel_wait, number, false);
        if (wait)
            psp_wake(psp, wait, give_buffer(source, wait->data));
    }
    state->next_block = playing ? state->next_block + BLOCK : 0;
    if (playing)
        psp_timer_set(psp, &block_handler, 0, psp_cycle_of(state->next_block));
}

static uint32_t output(psp_machine *psp, uint32_t number, uint32_t left, uint32_t right, uint32_t samples,
                       bool blocking)
{
    channel *target = find_reserved(psp, number);
    if ((int32_t)left > LOUDEST || (int32_t)right > LOUDEST)
        return PSP_AUDIO_ERROR_VOLUME;
    if (!target)
        return why_missing(number);
    if (target->left && (!blocking || psp_count_waiters(psp, &channel_wait, number)))
        return PSP_AUDIO_ERROR_BUSY;
    if (target->left)
        return psp_block(psp, &(psp_wait){.type = &channel_wait, .id = number, .data = {left, right, samples}});
    give_buffer(target, (uint32_t[]){left, right, samples});
    if (!channels_of(psp)->next_block) {
        channels_of(psp)->next_block = psp_sample_at(psp->cycles);
        mix_block(psp, 0, 0);
    }
    return target->length;
}

PSP_ANSWER_TO(output_centered, (number, volume, samples), output(psp, number, volume, volume, samples, false))
PSP_ANSWER_TO(output_centered_blocking, (number, volume, samples), output(psp, number, volume, volume, samples, true))
PSP_ANSWER_TO(output_panned, (number, left, right, samples), output(psp, number, left, right, samples, false))

static uint32_t output_panned_blocking(psp_machine *psp, uint32_t number, uint32_t left, uint32_t right,
                                       uint32_t samples)
{
    return (left | right) > LOUDEST ? PSP_AUDIO_ERROR_VOLUME : output(psp, number, left, right, samples, true);
}

static bool is_good_length(uint32_t length)
{
    return psp_is_within(length, BLOCK, LONGEST_BUFFER) && length % BLOCK == 0;
}

static uint32_t reserve(psp_machine *psp, uint32_t wanted, uint32_t length, uint32_t format)
{
    channel *each = channels_of(psp)->each;
    int32_t number = (int32_t)wanted;
    if (number < 0) {
        for (number = CHANNEL_COUNT - 1; number >= 0 && (each[number].length || each[number].left);)
            number--;
        if (number < 0)
            return ERROR_NONE_FREE;
    }
    if (number >= CHANNEL_COUNT || each[number].length)
        return ERROR_NO_SUCH_CHANNEL;
    if (!is_good_length(length))
        return PSP_AUDIO_ERROR_SAMPLE_COUNT;
    if (format != STEREO && format != MONO)
        return ERROR_FORMAT;
    each[number] = (channel){.length = length, .mono = format == MONO};
    return (uint32_t)number;
}

static uint32_t release(psp_machine *psp, uint32_t number)
{
    channel *target = find_reserved(psp, number);
    if (!target)
        return why_missing(number);
    if (psp_count_waiters(psp, &channel_wait, number))
        return PSP_AUDIO_ERROR_BUSY;
    target->length = 0;
    return 0;
}

static uint32_t set_length(psp_machine *psp, uint32_t number, uint32_t length)
{
    channel *target = find_reserved(psp, number);
    if (!target)
        return why_missing(number);
    if (!is_good_length(length))
        return PSP_AUDIO_ERROR_SAMPLE_COUNT;
    target->length = length;
    return 0;
}

static uint32_t set_format(psp_machine *psp, uint32_t number, uint32_t format)
{
    channel *target = find_reserved(psp, number);
    if (!target)
        return why_missing(number);
    if (target->left)
        return PSP_AUDIO_ERROR_BUSY;
    if (format != STEREO && format != MONO)
        return ERROR_FORMAT;
    target->mono = format == MONO;
    return 0;
}

static uint32_t change_volumes(psp_machine *psp, uint32_t number, uint32_t left, uint32_t right)
{
    if ((int32_t)left > LOUDEST || (int32_t)right > LOUDEST)
        return PSP_AUDIO_ERROR_VOLUME;
    if (number >= CHANNEL_COUNT)
        return ERROR_NO_SUCH_CHANNEL;
    set_volumes(&channels_of(psp)->each[number], (uint32_t[]){left, right});
    return 0;
}

static uint32_t get_samples_left(psp_machine *psp, uint32_t number)
{
    if (number >= CHANNEL_COUNT)
        return ERROR_NO_SUCH_CHANNEL;
    const channel *target = &channels_of(psp)->each[number];
    return target->left + psp_count_waiters(psp, &channel_wait, number) * target->length;
}

static const psp_function functions[] = {
    {"sceAudioChReserve", PSP_RUN(reserve), 3, 0, 0},
    {"sceAudioChRelease", PSP_RUN(release), 1, 0, 0},
    {"sceAudioOutput", PSP_RUN(output_centered), 3, 0, 0},
    {"sceAudioOutputBlocking", PSP_RUN(output_centered_blocking), 3, 0, 0},
    {"sceAudioOutputPanned", PSP_RUN(output_panned), 4, 0, 0},
    {"sceAudioOutputPannedBlocking", PSP_RUN(output_panned_blocking), 4, 0, 0},
    {"sceAudioSetChannelDataLen", PSP_RUN(set_length), 2, 0, 0},
    {"sceAudioChangeChannelConfig", PSP_RUN(set_format), 2, 0, 0},
    {"sceAudioChangeChannelVolume", PSP_RUN(change_volumes), 3, 0, 0},
    {"sceAudioGetChannelRestLen", PSP_RUN(get_samples_left), 1, 0, 0},
    {"sceAudioGetChannelRestLength", PSP_RUN(get_samples_left), 1, 0, 0},
    {0},
};

const psp_library psp_channels_library = {
    .name = "channels",
    .functions = functions,
    .state_size = sizeof(channels),
    .state_fields = fields,
    .wait_types = (const psp_wait_type *const[]){&channel_wait, NULL},
    .handlers = (const psp_handler *const[]){&block_handler, NULL},
};
