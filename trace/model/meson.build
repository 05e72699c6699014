library_sources += files('chunk.c', 'consoles.c', 'header.c', 'map.c', 'names.c', 'ranges.c', 'series.c', 'shot_line.c')
library_sources += files('m6502/disassemble.c', 'sm83/disassemble.c')
