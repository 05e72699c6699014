library_sources += files('entry.c', 'environment.c', 'marker_edit.c', 'part.c',
                         'reading.c', 'recorder.c', 'store.c', 'tables.c')
