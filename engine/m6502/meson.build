machine_sources += files('board.c', 'cpu.c', 'disassemble.c', 'listing.c', 'savestate.c', 'setup.c')
