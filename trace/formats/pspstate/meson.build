library_sources += files('pspstate.c')
library_dependencies += dependency('zlib')
