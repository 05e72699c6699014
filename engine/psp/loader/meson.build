psp_libraries += ['loader']
library_sources += files('linker.c', 'loader.c')
