project('msgpack', 'c', version: '4.0.0', default_options: ['warning_level=0', 'werror=false'])
add_project_arguments('-D_GNU_SOURCE', '-Werror=implicit-function-declaration', language: 'c')
install_data('LICENSE_1_0.txt', rename: 'msgpack.txt', install_dir: get_option('datadir') / 'licenses/retrace')

subdir('include/msgpack')
headers = include_directories('include', 'include/msgpack')
library = static_library('msgpack', 'src/objectc.c', 'src/unpack.c', 'src/zone.c', include_directories: headers,
                         c_args: '-DMSGPACK_DLLEXPORT=', gnu_symbol_visibility: 'hidden')
meson.override_dependency('msgpack', declare_dependency(link_with: library, include_directories: headers))
