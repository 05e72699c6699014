library_sources += files('buffer.c', 'error.c', 'file.c', 'hash.c', 'json.c', 'pack.c', 'picture.c', 'text.c',
                         'words.c')
library_sources += files('os/shared_file.c')
subdir('os')
