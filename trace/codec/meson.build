library_sources += files('bus.c', 'events.c', 'header.c', 'map.c', 'memory.c', 'signals.c')
