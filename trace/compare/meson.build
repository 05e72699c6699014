library_sources += files('diff.c', 'diff_logs.c', 'diff_memory.c', 'diff_streams.c', 'verifier.c')
