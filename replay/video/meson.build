machine_sources += files('canvas.c', 'capture.c', 'ffmpeg.c', 'overlay.c', 'video.c', 'wav.c')
# Only its header is used here. The library is loaded when a GIF is written, and adds nothing to any other start.
giflib = dependency('libgif', required: get_option('gif'), include_type: 'system')
machine_dependencies += giflib.partial_dependency(compile_args: true, includes: true)
has_gif = giflib.found()
machine_sources += has_gif ? files('gif.c', 'palette.c') : files('no_gif.c')
