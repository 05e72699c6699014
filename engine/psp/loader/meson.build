psp_libraries += ['loader', 'modules']
machine_sources += files('linker.c', 'loader.c', 'modules.c')
