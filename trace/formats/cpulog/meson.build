library_sources += files('applewin.c', 'dialects.c', 'import.c', 'labelled.c', 'parse.c')
