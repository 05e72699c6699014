library_sources += files('replay.c', 'repro.c', 'session.c')
