machine_sources += files('linker.c', 'loader.c', 'modules.c', 'packed.c')
