library_sources += files('replay.c', 'session.c')
