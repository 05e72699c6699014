project('lmdb', 'c', version: '0.9.24', default_options: ['warning_level=0', 'werror=false'])
add_project_arguments('-D_GNU_SOURCE', '-Werror=implicit-function-declaration', language: 'c')
install_data('libraries/liblmdb/LICENSE', rename: 'lmdb.txt', install_dir: get_option('datadir') / 'licenses/retrace')

if host_machine.system() == 'windows'
  add_project_arguments('-include', meson.current_source_dir() / 'like_posix.h', language: 'c')
endif
library = static_library('lmdb', 'libraries/liblmdb/mdb.c', 'libraries/liblmdb/midl.c',
                         dependencies: dependency('threads'), gnu_symbol_visibility: 'hidden')
meson.override_dependency('lmdb', declare_dependency(link_with: library, include_directories: 'libraries/liblmdb'))
