/* dr_mp3 needs nothing of libm, and subprojects/ builds it so that every host gets the same samples. */
#include "engine/psp/devices/media/mp3_decoder.h"

#include <dr_mp3.h>
#include <string.h>

bool psp_mp3_decode_frame(psp_mp3_history *history, const uint8_t *frame, uint32_t size, int16_t *samples)
{
    drmp3dec state = {.reserv = (int)history->reservoir_size};
    _Static_assert(sizeof state.mdct_overlap == sizeof history->overlap &&
                       sizeof state.qmf_state == sizeof history->filter &&
                       sizeof state.reserv_buf == sizeof history->reservoir,
                   "another dr_mp3");
    memcpy(state.mdct_overlap, history->overlap, sizeof history->overlap);
    memcpy(state.qmf_state, history->filter, sizeof history->filter);
    memcpy(state.header, history->header, sizeof history->header);
    memcpy(state.reserv_buf, history->reservoir, sizeof history->reservoir);
    drmp3dec_decode_frame(&state, frame, (int)size, samples, &(drmp3dec_frame_info){0});
    memcpy(history->overlap, state.mdct_overlap, sizeof history->overlap);
    memcpy(history->filter, state.qmf_state, sizeof history->filter);
    memcpy(history->header, state.header, sizeof history->header);
    memcpy(history->reservoir, state.reserv_buf, sizeof history->reservoir);
    /* A damaged frame can claim more bytes than there are, which leaves less than none. */
    history->reservoir_size = state.reserv < 0 ? 0 : (uint32_t)state.reserv;
    return true;
}
