library_sources += files('bus_history.c', 'check.c', 'clock.c', 'cpulog.c', 'cursor.c', 'events.c', 'known.c', 'memory.c', 'playhead.c',
                         'restarts.c', 'settings.c', 'signals.c', 'trace.c', 'version1.c')
