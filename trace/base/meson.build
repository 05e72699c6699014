library_sources += files('buffer.c', 'error.c', 'file.c', 'guard.c', 'hash.c', 'jobs.c', 'json.c', 'pack.c', 'picture.c',
                         'sort.c', 'text.c', 'words.c')
library_sources += files('number_formats.c', 'patterns.c')
subdir('os')
