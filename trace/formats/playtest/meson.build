library_sources += files('export.c', 'import.c', 'public.c', 'recording.c', 'rows.c')
