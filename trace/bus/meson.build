library_sources += files('clock.c', 'codec.c', 'history.c', 'recorder.c', 'vcd.c')
