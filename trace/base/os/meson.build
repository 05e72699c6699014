library_sources += files('posix/child.c', 'posix/cleaner.c', 'posix/clock.c', 'posix/program.c', 'posix/temporary.c',
                         'posix/worker.c')
