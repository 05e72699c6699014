#include "engine/psp/devices/media/mp3_frames.h"

#include "engine/psp/kernel/objects.h"

typedef struct decoder {
    psp_object object;
    uint32_t stream;
    psp_mp3_history history;
} decoder;

static const psp_field decoder_fields[] = {
    PSP_NUMBER(decoder, stream),
    PSP_BYTES(decoder, history.overlap),
    PSP_BYTES(decoder, history.filter),
    PSP_BYTES(decoder, history.header),
    PSP_BYTES(decoder, history.reservoir),
    PSP_NUMBER(decoder, history.reservoir_size),
    {0},
};

static const psp_object_type decoder_object = {"mp3 decoder", sizeof(decoder), decoder_fields, 0};

psp_mp3_frame psp_mp3_parse_header(uint32_t header)
{
    /* The frame header of ISO/IEC 13818-3 and 11172-3. */
    static const uint16_t kilobits[2][16] = {{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
                                             {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}};
    static const uint32_t rates[4] = {44100, 48000, 32000};
    static const uint32_t rate_divisors[4] = {
        [PSP_MPEG_2_5] = 4, [PSP_MPEG_RESERVED] = 4, [PSP_MPEG_2] = 2, [PSP_MPEG_1] = 1};
    uint32_t version = header >> 19 & 3;
    psp_mp3_frame frame = {.version = version,
                           .kilobits = kilobits[version == PSP_MPEG_1][header >> 12 & 15],
                           .rate = rates[header >> 10 & 3] / rate_divisors[version],
                           .channels = (header >> 6 & 3) == 3 ? 1 : 2,
                           .samples = version == PSP_MPEG_1 ? PSP_MP3_FRAME_SAMPLES : PSP_MP3_FRAME_SAMPLES / 2};
    if (!psp_mp3_has_sync(header) || (header >> 17 & 3) != 1 || !frame.kilobits || !frame.rate)
        return (psp_mp3_frame){0};
    frame.size = frame.samples / 8 * frame.kilobits * 1000 / frame.rate + (header >> 9 & 1);
    return frame;
}

psp_mp3_frame psp_mp3_frame_at(psp_machine *psp, uint32_t address)
{
    return psp_mp3_parse_header(__builtin_bswap32(psp_read32(psp, address)));
}

static decoder *find_decoder(psp_machine *psp, uint32_t stream)
{
    decoder *found;
    for (size_t i = 0; (found = psp_object_at(psp, &decoder_object, i)) && found->stream != stream; i++)
        continue;
    return found;
}

static void run_decoder(psp_machine *psp, uint32_t stream, const uint8_t *bytes, uint32_t size, int16_t *samples)
{
    decoder *own = find_decoder(psp, stream);
    if (!own)
        own = psp_object_create(psp, &decoder_object, NULL);
    if (!own)
        return;
    own->stream = stream;
    if (psp_mp3_decode_frame(&own->history, bytes, size, samples))
        return;
    /* Silence would make a trace that no other build replays. */
    rtr_error error;
    rtr_fail(&error, RTR_ERROR_UNSUPPORTED,
             "the program plays MP3, and this retrace was built without the decoder, which tools/quickstart fetches");
    psp_host_failure(psp, &error);
}

uint32_t psp_mp3_decode(psp_machine *psp, uint32_t stream, psp_mp3_frame frame, const uint8_t *bytes, uint32_t output)
{
    int16_t samples[2 * PSP_MP3_FRAME_SAMPLES] = {0};
    if (psp->revision < PSP_REVISION_2)
        psp_unimplemented(psp, "MP3 decoding, for which silence stands in");
    else if (bytes && frame.size)
        run_decoder(psp, stream, bytes, frame.size, samples);
    for (size_t i = frame.samples; frame.channels == 1 && i-- > 0;)
        samples[2 * i] = samples[2 * i + 1] = samples[i];
    psp_write(psp, output, samples, frame.samples * PSP_MP3_PAIR_SIZE);
    return frame.samples * PSP_MP3_PAIR_SIZE;
}

void psp_mp3_forget(psp_machine *psp, uint32_t stream)
{
    decoder *found = find_decoder(psp, stream);
    if (found)
        psp_object_destroy(psp, &decoder_object, found);
}

/* No frame leaves a number near the limit. Past it a sum could become a NaN, which hosts turn into different samples.
 */
static bool are_levels(const float *values, size_t count)
{
    const float limit = 1e30F;
    for (size_t i = 0; i < count; i++)
        if (!(values[i] > -limit && values[i] < limit))
            return false;
    return true;
}

bool psp_mp3_history_is_possible(const psp_mp3_history *history)
{
    return history->reservoir_size <= sizeof history->reservoir &&
           are_levels(history->overlap, RTR_COUNT(history->overlap)) &&
           are_levels(history->filter, RTR_COUNT(history->filter));
}

static bool check_decoders(psp_machine *psp, const msgpack_object *saved PSP_UNUSED, rtr_error *error)
{
    const decoder *each;
    for (size_t i = 0; (each = psp_object_at(psp, &decoder_object, i)); i++)
        if (!psp_mp3_history_is_possible(&each->history))
            return rtr_fail(error, RTR_ERROR_DAMAGED, "a decoder holds what no frame leaves");
    return true;
}

const psp_library psp_mp3_frames_library = {
    .name = "mp3_frames",
    .object_types = (const psp_object_type *const[]){&decoder_object, NULL},
    .load = check_decoders,
};
