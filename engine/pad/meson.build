# These need no heap and no libc; the tests also build them into a PS1 program.
freestanding_pad_sources = files('merge.c', 'route.c', 'syntax.c')

machine_sources += freestanding_pad_sources
machine_sources += files('columns.c', 'memory.c', 'script.c')
