psp_libraries += ['loader']
machine_sources += files('linker.c', 'loader.c')
