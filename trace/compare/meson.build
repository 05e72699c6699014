library_sources += files('diff.c', 'diff_bus.c', 'diff_logs.c', 'diff_memory.c', 'verifier.c')
