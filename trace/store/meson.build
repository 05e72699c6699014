library_sources += files('entry.c', 'part.c', 'reading.c', 'recorder.c', 'store.c', 'tables.c')
