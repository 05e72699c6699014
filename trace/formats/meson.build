subdir('cpulog')
subdir('duckstation')
subdir('playtest')
subdir('pspstate')
