library_sources += files('bus.c', 'events.c', 'header.c', 'log.c', 'map.c', 'memory.c', 'pool.c', 'recipe.c', 'rows.c',
                         'signals.c', 'state.c')
