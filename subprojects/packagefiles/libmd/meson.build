project('libmd', 'c', version: '1.0.4', default_options: ['warning_level=0', 'werror=false'])
add_project_arguments('-D_GNU_SOURCE', '-Werror=implicit-function-declaration', language: 'c')
install_data('COPYING', rename: 'libmd.txt', install_dir: get_option('datadir') / 'licenses/retrace')

configure_file(output: 'config.h', configuration: {'HAVE_UNISTD_H': 1, 'WORDS_BIGENDIAN': host_machine.endian() == 'big'})
library = static_library('md', 'src/md5.c', 'src/md5hl.c', 'src/sha1.c', 'src/sha2.c', 'src/sha256hl.c',
                         include_directories: 'include', gnu_symbol_visibility: 'hidden')
meson.override_dependency('libmd', declare_dependency(link_with: library, include_directories: 'include'))
