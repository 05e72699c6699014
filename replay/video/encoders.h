/* The files that a capture can become. Each check says before the replay whether its encoder is there. */
#ifndef RTR_REPLAY_VIDEO_ENCODERS_H
#define RTR_REPLAY_VIDEO_ENCODERS_H

#include "replay/video/canvas.h"

bool rtr_gif_check(rtr_error *error);
bool rtr_gif_write(rtr_canvas *canvas, FILE *stream, rtr_error *error);

bool rtr_ffmpeg_check(rtr_video_kind kind, rtr_error *error);
bool rtr_ffmpeg_write(rtr_canvas *canvas, rtr_video_kind kind, FILE *stream, rtr_error *error);

bool rtr_wav_write(const rtr_capture *capture, FILE *stream, rtr_error *error);

#endif
