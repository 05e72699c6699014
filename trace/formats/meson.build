subdir('cpulog')
subdir('duckstation')
subdir('playtest')
subdir('pspstate')

library_sources += files('importers.c', 'vcd.c')
