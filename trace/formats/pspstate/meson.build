library_sources += files('pspstate.c')
library_dependencies += [dependency('jansson'), dependency('zlib')]
