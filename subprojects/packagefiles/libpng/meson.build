project('libpng', 'c', version: '1.6.39', default_options: ['warning_level=0', 'werror=false'])
add_project_arguments('-D_GNU_SOURCE', '-Werror=implicit-function-declaration', language: 'c')
install_data('LICENSE', rename: 'libpng.txt', install_dir: get_option('datadir') / 'licenses/retrace')

configure_file(input: 'scripts/pnglibconf.h.prebuilt', output: 'pnglibconf.h', copy: true)
library = static_library('png', 'png.c', 'pngerror.c', 'pngget.c', 'pngmem.c', 'pngpread.c', 'pngread.c', 'pngrio.c',
                         'pngrtran.c', 'pngrutil.c', 'pngset.c', 'pngtrans.c', 'pngwio.c', 'pngwrite.c', 'pngwtran.c',
                         'pngwutil.c', c_args: '-DPNG_ARM_NEON_OPT=0', dependencies: dependency('zlib'),
                         gnu_symbol_visibility: 'hidden')
meson.override_dependency('libpng', declare_dependency(link_with: library, include_directories: '.'))
