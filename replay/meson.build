machine_sources += files('content.c', 'record.c', 'replay.c', 'repro.c', 'session.c', 'snapshot.c')
machine_sources += files('movies/archive.c', 'movies/bk2.c', 'movies/bsv.c', 'movies/content_hash.c',
                         'movies/fm2.c', 'movies/movie.c')
# libzip would load OpenSSL, which takes longer than many commands do.
machine_dependencies += dependency('minizip', include_type: 'system')
machine_sources += files('debug/instructions.c')
