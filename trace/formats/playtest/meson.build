library_sources += files('export.c', 'import.c', 'numbering.c', 'public.c', 'recording.c', 'rows.c')
