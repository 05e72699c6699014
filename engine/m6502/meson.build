machine_sources += files('board.c', 'cpu.c', 'debug.c', 'listing.c', 'notes.c', 'observe.c', 'savestate.c', 'setup.c')
