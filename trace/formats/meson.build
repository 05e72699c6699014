subdir('cpulog')
subdir('duckstation')
subdir('playtest')
subdir('pspstate')

library_sources += files('importers.c', 'open.c', 'vcd.c')
