library_sources += files('codec.c', 'recorder.c')
