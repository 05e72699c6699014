machine_sources += files('board.c', 'cpu.c', 'listing.c', 'savestate.c', 'setup.c')
