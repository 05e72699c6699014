library_sources += files('chunk.c', 'header.c', 'series.c')
