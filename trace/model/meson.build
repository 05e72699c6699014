library_sources += files('chunk.c', 'consoles.c', 'header.c', 'map.c', 'series.c')
library_sources += files('m6502/disassemble.c', 'sm83/disassemble.c')
