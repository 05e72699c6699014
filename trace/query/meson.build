library_sources += files('history.c', 'parse.c', 'scalar.c', 'search.c', 'summary.c', 'value.c')
