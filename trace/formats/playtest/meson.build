library_sources += files('export.c', 'import.c', 'json.c', 'recording.c', 'rows.c')
