library_sources += files('bus.c', 'events.c', 'header.c', 'log.c', 'map.c', 'memory.c', 'signals.c')
