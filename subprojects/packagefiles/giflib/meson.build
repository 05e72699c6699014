project('giflib', 'c', version: '5.2.1', default_options: ['warning_level=0', 'werror=false'])
add_project_arguments('-D_GNU_SOURCE', '-Werror=implicit-function-declaration', language: 'c')
install_data('COPYING', rename: 'giflib.txt', install_dir: get_option('datadir') / 'licenses/retrace')

assert(host_machine.system() == 'windows', 'this wrap is for Windows; install the library from your system')
shared_library('gif-7', 'egif_lib.c', 'gif_err.c', 'gif_hash.c', 'gifalloc.c', 'openbsd-reallocarray.c', install: true)
meson.override_dependency('libgif', declare_dependency(include_directories: '.'))
