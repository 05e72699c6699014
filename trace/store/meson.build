library_sources += files('entry.c', 'environment.c', 'part.c', 'reading.c', 'recorder.c', 'store.c', 'tables.c')
