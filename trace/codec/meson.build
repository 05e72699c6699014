library_sources += files('bus.c', 'events.c', 'header.c', 'memory.c', 'signals.c')
