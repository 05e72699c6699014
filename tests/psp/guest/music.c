/* Makes a short MP3 of noise, and decodes a frame of it at each vertical blank, through both libraries. Leaves the
 * file and its samples on host0:. */
#include "tests/psp/guest/runtime.h"

enum { FRAME_COUNT = 16, FRAME_SIZE = 104, HEAD_SIZE = 21, PAYLOAD_SIZE = FRAME_SIZE - HEAD_SIZE, SAMPLES = 2 * 1152 };
/* Four lines of the spectrum, of which one is not 0, take five bits in the second table of ISO/IEC 11172-3's count1. */
enum { QUADS = 64, GRANULE_BITS = 5 * QUADS, DATA_SIZE = 2 * GRANULE_BITS / 8, GAIN = 185, MP3 = 0x1002 };

static uint8_t song[FRAME_COUNT * FRAME_SIZE];
static uint8_t spectra[FRAME_COUNT * PAYLOAD_SIZE];
static int16_t samples[SAMPLES];

static void put_bits(uint8_t *bytes, unsigned *position, uint32_t value, unsigned count)
{
    for (; count--; ++*position)
        bytes[*position / 8] |= (value >> count & 1) << (7 - *position % 8);
}

/* Each frame's data begins further back in the frames before it, so a decoder that forgets them goes wrong. */
static void put_frame(unsigned index)
{
    uint8_t *frame = song + index * FRAME_SIZE;
    unsigned position = 0;
    put_bits(frame, &position, 0xfffb10c0, 32); /* 32 kbit/s, 44.1 kHz, mono */
    put_bits(frame, &position, index * (PAYLOAD_SIZE - DATA_SIZE) << 9, 18);
    for (int granule = 0; granule < 2; granule++) {
        put_bits(frame, &position, GRANULE_BITS << 17 | GAIN, 29);
        put_bits(frame, &position, 1, 30);
    }
    for (unsigned i = 0; i < PAYLOAD_SIZE; i++)
        frame[HEAD_SIZE + i] = spectra[index * PAYLOAD_SIZE + i];
}

static void compose(void)
{
    uint32_t random = 1;
    for (unsigned position = 0; position < FRAME_COUNT * DATA_SIZE * 8;) {
        random = random * 1664525 + 1013904223;
        put_bits(spectra, &position, ~(1U << (random >> 30)), 4);
        put_bits(spectra, &position, random >> 29, 1);
    }
    for (unsigned i = 0; i < FRAME_COUNT; i++)
        put_frame(i);
}

static int open_stream(void)
{
    static uint8_t ring[8192];
    static int16_t output[2 * SAMPLES];
    static const mp3_request request = {0, sizeof song, ring, sizeof ring, output, sizeof output};
    sceMp3InitResource();
    int handle = sceMp3ReserveMp3Handle(&request);
    uint8_t *target;
    sceMp3GetInfoToAddStreamData(handle, &target, NULL, NULL);
    for (unsigned i = 0; i < sizeof song; i++)
        target[i] = song[i];
    sceMp3NotifyAddStreamData(handle, sizeof song);
    sceMp3Init(handle);
    return handle;
}

static uint32_t add_up(uint32_t sum, const int16_t *values)
{
    for (unsigned i = 0; i < SAMPLES; i++)
        sum = sum * 31 + (uint16_t)values[i];
    return sum;
}

void run(const char *program_path)
{
    (void)program_path;
    static uint32_t context[65];
    compose();
    sceIoWrite(sceIoOpen("song.mp3", OPEN_WRITE | OPEN_CREATE, 0), song, sizeof song);
    int file = sceIoOpen("song.pcm", OPEN_WRITE | OPEN_CREATE, 0);
    int handle = open_stream();
    uint32_t by_frame = 0, by_stream = 0;
    sceAudiocodecInit(context, MP3);
    for (unsigned i = 0; i < FRAME_COUNT; i++) {
        context[6] = (uint32_t)(song + i * FRAME_SIZE);
        context[8] = (uint32_t)samples;
        sceAudiocodecDecode(context, MP3);
        sceIoWrite(file, samples, sizeof samples);
        by_frame = add_up(by_frame, samples);
        int16_t *streamed;
        sceMp3Decode(handle, &streamed);
        by_stream = add_up(by_stream, streamed);
        sceDisplayWaitVblankStart();
    }
    print("sceAudiocodec %x, sceMp3 %x\n", by_frame, by_stream);
    print("took %d, gave %d\n", context[7], context[9]);
    context[6] = (uint32_t)spectra;
    print("no frame: %x\n", sceAudiocodecDecode(context, MP3));
}
