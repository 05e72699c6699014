machines += 'm6502'
library_sources += files('board.c', 'cpu.c', 'savestate.c', 'setup.c')
