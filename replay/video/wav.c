/* Sound as a RIFF WAVE file of 16-bit stereo PCM. */
#include "replay/video/encoders.h"
#include "trace/base/file.h"

enum { FORMAT_SIZE = 16, PCM = 1, CHANNELS = 2, SAMPLE_BITS = 16, HEADER_AFTER_SIZE = 36 };
/* Within this the rate that the core states is kept, since other programs like a usual one. */
enum { TOLERANCE_PERCENT = 1 };

static uint32_t choose_rate(const rtr_capture *capture)
{
    uint64_t rate = rtr_capture_true_rate(capture);
    uint64_t stated = capture->stated_rate;
    uint64_t gap = RTR_MAX(rate, stated) - RTR_MIN(rate, stated);
    return (uint32_t)(gap * 100 <= stated * TOLERANCE_PERCENT ? stated : rate);
}

bool rtr_wav_write(const rtr_capture *capture, FILE *stream, rtr_error *error)
{
    uint64_t size = capture->pair_count * RTR_SOUND_PAIR_SIZE;
    if (size > UINT32_MAX - HEADER_AFTER_SIZE)
        return rtr_fail(error, RTR_ERROR_LIMIT, "a WAV file holds at most 4 GiB, which is about six hours");
    uint32_t rate = choose_rate(capture);
    rtr_buffer header = {0};
    rtr_buffer_printf(&header, "RIFF");
    rtr_buffer_put_le(&header, HEADER_AFTER_SIZE + size, 4);
    rtr_buffer_printf(&header, "WAVEfmt ");
    rtr_buffer_put_le(&header, FORMAT_SIZE, 4);
    rtr_buffer_put_le(&header, PCM, 2);
    rtr_buffer_put_le(&header, CHANNELS, 2);
    rtr_buffer_put_le(&header, rate, 4);
    rtr_buffer_put_le(&header, (uint64_t)rate * RTR_SOUND_PAIR_SIZE, 4);
    rtr_buffer_put_le(&header, RTR_SOUND_PAIR_SIZE, 2);
    rtr_buffer_put_le(&header, SAMPLE_BITS, 2);
    rtr_buffer_printf(&header, "data");
    rtr_buffer_put_le(&header, size, 4);
    bool ok = rtr_buffer_check(&header, error);
    if (ok)
        fwrite(header.data, 1, header.size, stream);
    rtr_buffer_free(&header);
    return ok && rtr_file_copy_to(capture->sound_path, stream, error);
}
