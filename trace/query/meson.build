library_sources += files('parse.c', 'scalar.c', 'search.c', 'summary.c', 'value.c')
