/* An ATRAC3 or ATRAC3plus track: its RIFF header, and the bookkeeping by which a program streams its frames through a
 * ring. It lives in guest memory, in the firmware's layout, so any field may hold anything. */
#ifndef RTR_ENGINE_PSP_DEVICES_MEDIA_TRACK_H
#define RTR_ENGINE_PSP_DEVICES_MEDIA_TRACK_H

#include "engine/psp/devices/device.h"

#define PSP_TRACK_ERROR_FORMAT 0x80630006U
#define PSP_TRACK_ERROR_TOO_SMALL 0x80630011U
#define PSP_TRACK_ERROR_STARVED 0x80630023U
#define PSP_TRACK_ERROR_ENDED 0x80630024U

enum psp_codec { PSP_ATRAC3_PLUS = 0x1000, PSP_ATRAC3 };

enum psp_track_state {
    PSP_TRACK_EMPTY = 1,
    PSP_TRACK_WHOLE,
    PSP_TRACK_FILLING, /* a buffer that can hold it all */
    PSP_TRACK_STREAMED,
    PSP_TRACK_LOOPED,  /* streamed, with a loop that goes to the end */
    PSP_TRACK_TRAILED, /* streamed, with what follows the loop begun in a second buffer */
    PSP_TRACK_LOW_LEVEL = 8,
    PSP_TRACK_IN_SYNTHESIZER = 16,
};

enum psp_track_source { PSP_TRACK_IN_RING, PSP_TRACK_IN_SECOND, PSP_TRACK_PAST_SECOND };

/* Positions count samples from the first frame, and offsets count bytes from the start of the file. */
typedef struct psp_track {
    uint32_t position, last, loop_start, loop_end, first;
    uint8_t frames_to_skip, state, source, channels;
    uint16_t frame_size, codec;
    uint32_t data_offset, offset, data_end;
    int32_t loops;
    uint32_t held, ring_offset, second_offset;
    uint32_t buffer, second, buffer_size, second_size;
} psp_track;

/* Where a program is to put more of the file. */
typedef struct psp_track_request {
    uint32_t address, size, least_size, offset;
} psp_track_request;

/* Gives 0 or the error. The buffer has its first `filled` bytes. */
uint32_t psp_track_open(psp_machine *psp, psp_track *track, uint32_t buffer, uint32_t filled, uint32_t size);
uint32_t psp_track_frame_samples(const psp_track *track);
uint32_t psp_track_next_samples(const psp_track *track);
/* The offset of the first frame after the loop. */
uint32_t psp_track_trailer(const psp_track *track);
/* Negative once the program need add no more. */
int32_t psp_track_frames_held(const psp_track *track);
psp_track_request psp_track_wanted(const psp_track *track);
psp_track_request psp_track_wanted_at(const psp_track *track, uint32_t position);
void psp_track_add(psp_track *track, uint32_t size);
/* The program has added this much, as psp_track_wanted_at asked. */
void psp_track_seek(psp_track *track, uint32_t position, uint32_t added);
/* Moves past one frame. Gives 0 or the error. */
uint32_t psp_track_advance(psp_track *track);

#endif
