machines += 'm6502'
machine_sources += files('board.c', 'cpu.c', 'disassemble.c', 'listing.c', 'savestate.c', 'setup.c')
