/* The pictures and the sound of a span, kept in files. An encoder must know the largest picture and the true rate of
 * the sound before it begins, and only the whole span tells them. */
#ifndef RTR_REPLAY_VIDEO_CAPTURE_H
#define RTR_REPLAY_VIDEO_CAPTURE_H

#include "replay/video/video.h"

enum { RTR_SOUND_PAIR_SIZE = 2 * sizeof(int16_t) };

typedef struct rtr_capture {
    char *folder;
    char *pictures_path;
    char *sound_path; /* pairs of 16-bit samples, least significant byte first */
    uint64_t first;
    uint64_t count;
    uint32_t frame_rate; /* frames in RTR_FRAME_RATE_SECONDS */
    uint32_t width;      /* the largest */
    uint32_t height;
    float aspect; /* as the machine's */
    uint64_t pair_count;
    uint32_t stated_rate; /* of the sound, by the machine's word */
} rtr_capture;

/* Takes only what the kind of file needs. Free the capture even after a failure. */
bool rtr_capture_run(rtr_trace *trace, const rtr_video_desc *desc, rtr_capture *capture, rtr_error *error);
void rtr_capture_free(rtr_capture *capture);

/* The rate at which the sound lasts as long as the frames do. Cores state theirs only roughly. */
uint32_t rtr_capture_true_rate(const rtr_capture *capture);
/* Reads the next frame from the pictures' file. The image stays as it is when the frame shows nothing new. */
bool rtr_capture_read_picture(FILE *pictures, rtr_image *image, bool *is_new, rtr_error *error);

#endif
