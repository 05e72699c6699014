machine_sources += files('descriptors.c', 'files.c', 'folders.c', 'host.c', 'paths.c', 'terminal.c')
