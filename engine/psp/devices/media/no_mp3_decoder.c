/* For a build without dr_mp3. */
#include "engine/psp/devices/media/mp3_decoder.h"

// NOLINTNEXTLINE(readability-non-const-parameter)
bool psp_mp3_decode_frame(psp_mp3_history *history, const uint8_t *frame, uint32_t size, int16_t *samples)
{
    (void)history;
    (void)frame;
    (void)size;
    (void)samples;
    return false;
}
