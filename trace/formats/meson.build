subdir('cpulog')
subdir('duckstation')
subdir('playtest')
subdir('pspstate')

library_sources += files('csv.c', 'importers.c', 'open.c', 'vcd.c')
