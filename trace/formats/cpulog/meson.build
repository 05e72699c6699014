library_sources += files('compare.c', 'import.c', 'parse.c', 'rows.c')
