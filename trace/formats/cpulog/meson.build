library_sources += files('import.c', 'parse.c')
