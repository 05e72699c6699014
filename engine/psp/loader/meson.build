machine_sources += files('compressed.c', 'linker.c', 'loader.c', 'modules.c', 'packed.c')
