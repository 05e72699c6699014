library_sources += files('export.c', 'import.c', 'recording.c', 'rows.c')
