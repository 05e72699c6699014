cli_sources += author_sources + files('init.c', 'sync.c')
