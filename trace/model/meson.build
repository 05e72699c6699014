library_sources += files('chunk.c', 'header.c', 'series.c')
library_sources += files('m6502/disassemble.c')
