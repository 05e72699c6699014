machine_sources += files('board.c', 'cpu.c', 'listing.c', 'notes.c', 'savestate.c', 'setup.c')
