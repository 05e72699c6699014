project('zlib', 'c', version: '1.2.13', default_options: ['warning_level=0', 'werror=false'])
add_project_arguments('-D_GNU_SOURCE', '-Werror=implicit-function-declaration', language: 'c')
install_data('LICENSE', rename: 'zlib.txt', install_dir: get_option('datadir') / 'licenses/retrace')

library = static_library('z', 'adler32.c', 'compress.c', 'crc32.c', 'deflate.c', 'inffast.c', 'inflate.c', 'inftrees.c',
                         'trees.c', 'uncompr.c', 'zutil.c', gnu_symbol_visibility: 'hidden')
zlib = declare_dependency(link_with: library, include_directories: '.')
meson.override_dependency('zlib', zlib)

minizip = static_library('minizip', 'contrib/minizip/ioapi.c', 'contrib/minizip/unzip.c',
                         gnu_symbol_visibility: 'hidden')
meson.override_dependency('minizip', declare_dependency(link_with: minizip, include_directories: 'contrib/minizip',
                                                        dependencies: zlib))
