cli_sources += files('init.c', 'sync.c')
