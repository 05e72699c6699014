/* sceAudiocodec, which decodes one frame at a time. OSLib and the Lua players use it for their music, and the layout
 * of its context is from OSLib's media.c. MP3 is decoded; the other formats keep their timing, and are silent. */
#include "engine/psp/devices/media/mp3_frames.h"
#include "engine/psp/kernel/waits.h"

enum { ATRAC3_PLUS = 0x1000, ATRAC3, MP3, AAC };
enum { ATRAC3_PLUS_SAMPLES = 2048, OTHER_SAMPLES = 1024 };

/* The start of the program's context. Decoding sets the two sizes to what it took and gave. */
typedef struct context {
    uint32_t reserved[6];
    uint32_t source, source_size, output, output_size;
} context;

static uint32_t check_codec(uint32_t codec)
{
    return codec < ATRAC3_PLUS || codec > AAC ? PSP_ERROR_INVALID_VALUE : 0;
}

/* The Media Engine's memory is out of the program's reach, so there is none to measure or hand out. */
PSP_ANSWER_TO(prepare_memory, (address, codec), check_codec(codec))

static uint32_t stream_of(uint32_t address)
{
    return address & PSP_PHYSICAL_MASK;
}

static uint32_t start(psp_machine *psp, uint32_t address, uint32_t codec)
{
    psp_mp3_forget(psp, stream_of(address));
    return psp_return_after(psp, PSP_MEDIA_ENGINE_MICROSECONDS, check_codec(codec));
}

static uint32_t release(psp_machine *psp, uint32_t address)
{
    psp_mp3_forget(psp, stream_of(address));
    return 0;
}

static uint32_t decode_mp3(psp_machine *psp, uint32_t stream, context *request)
{
    psp_mp3_frame frame = psp_mp3_frame_at(psp, request->source);
    if (!frame.size || !psp_is_mapped(request->source, frame.size))
        return PSP_MP3_ERROR_BAD_FRAME;
    const uint8_t *bytes = psp_readable(psp, request->source, frame.size);
    request->source_size = frame.size;
    request->output_size = psp_mp3_decode(psp, stream, frame, bytes, request->output);
    return 0;
}

static void give_silence(psp_machine *psp, uint32_t codec, context *request)
{
    psp_unimplemented(psp, "%s decoding, for which silence stands in", codec == AAC ? "AAC" : "ATRAC3");
    request->output_size = (codec == ATRAC3_PLUS ? ATRAC3_PLUS_SAMPLES : OTHER_SAMPLES) * PSP_MP3_PAIR_SIZE;
    psp_fill(psp, request->output, 0, request->output_size);
}

static uint32_t decode(psp_machine *psp, uint32_t address, uint32_t codec)
{
    uint32_t result = check_codec(codec);
    if (result)
        return result;
    context request = {0};
    psp_read(psp, address, &request, sizeof request);
    if (codec == MP3)
        result = decode_mp3(psp, stream_of(address), &request);
    else
        give_silence(psp, codec, &request);
    psp_write(psp, address, &request, sizeof request);
    return psp_return_after(psp, PSP_MEDIA_ENGINE_MICROSECONDS, result);
}

static const psp_function functions[] = {
    {"sceAudiocodecCheckNeedMem", PSP_RUN(prepare_memory), 2, PSP_SINCE_2, 0},
    {"sceAudiocodecGetEDRAM", PSP_RUN(prepare_memory), 2, PSP_SINCE_2, 0},
    {"sceAudiocodecInit", PSP_RUN(start), 2, PSP_SINCE_2, 0},
    {"sceAudiocodecDecode", PSP_RUN(decode), 2, PSP_SINCE_2, 0},
    {"sceAudiocodecReleaseEDRAM", PSP_RUN(release), 1, PSP_SINCE_2, 0},
    {0},
};

const psp_library psp_codec_library = {.name = "codec", .functions = functions};
