machine_sources += files('canvas.c', 'capture.c', 'ffmpeg.c', 'overlay.c', 'video.c', 'wav.c')
# Only its header is used here. The library is loaded when a GIF is written, and adds nothing to any other start.
has_gif = cc.has_header('gif_lib.h', required: get_option('gif'))
machine_sources += has_gif ? files('gif.c', 'palette.c') : files('no_gif.c')
