library_sources += files('bus_history.c', 'changed_bits.c', 'check.c', 'clock.c', 'cpulog.c', 'cursor.c', 'events.c', 'known.c',
                         'memory.c', 'memory_history.c', 'playhead.c', 'restarts.c', 'settings.c',
                         'shared.c', 'sheet_costs.c', 'signals.c', 'states.c', 'trace.c', 'version1.c')
