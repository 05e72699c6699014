machine_sources += files('replay.c', 'repro.c', 'session.c', 'movies/bk2.c', 'movies/bsv.c', 'movies/content_hash.c',
                         'movies/fm2.c', 'movies/movie.c')
# libresolv has glibc's base64 decoder.
machine_dependencies += [dependency('libzip'), cc.find_library('resolv')]
