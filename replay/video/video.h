/* A span of a trace as a video or as sound, from a replay that checks every frame.
 *
 *     rtr_video_desc desc = {.kind = RTR_VIDEO_GIF, .from = 900, .to = 1200, .overlay = true};
 *     rtr_video_write(trace, &desc, stream, error);
 *
 * The replay comes first, so a desync writes nothing. Meanwhile its pictures wait, compressed, in a temporary folder.
 */
#ifndef RTR_REPLAY_VIDEO_VIDEO_H
#define RTR_REPLAY_VIDEO_VIDEO_H

#include "replay/replay.h"

#include <stdio.h>

typedef enum rtr_video_kind {
    RTR_VIDEO_GIF,
    RTR_VIDEO_MP4, /* this and the next need the program ffmpeg */
    RTR_VIDEO_WEBM,
    RTR_VIDEO_WAV, /* the sound alone */
} rtr_video_kind;

typedef struct rtr_video_desc {
    rtr_replay_desc replay; /* with other content, a desync is only a warning; its progress also covers the encoding */
    rtr_video_kind kind;
    uint64_t from;
    uint64_t to;
    bool overlay; /* a strip under the picture, with the frame's number and what is pressed */
} rtr_video_desc;

/* By the extension: .gif, .mp4 or .webm. */
bool rtr_video_kind_of(const char *path, rtr_video_kind *kind, rtr_error *error);
/* The stream need not be able to seek. The caller checks it for failed writes. */
bool rtr_video_write(rtr_trace *trace, const rtr_video_desc *desc, FILE *stream, rtr_error *error);

#endif
