project('xxhash', 'c', version: '0.8.1', default_options: ['warning_level=0', 'werror=false'])
add_project_arguments('-D_GNU_SOURCE', '-Werror=implicit-function-declaration', language: 'c')
install_data('LICENSE', rename: 'xxhash.txt', install_dir: get_option('datadir') / 'licenses/retrace')

sources = ['xxhash.c']
flags = []
if host_machine.cpu_family() == 'x86_64'
  sources += 'xxh_x86dispatch.c'
  flags += '-DRTR_HAVE_XXH_DISPATCH'
endif
library = static_library('xxhash', sources, gnu_symbol_visibility: 'hidden')
meson.override_dependency('libxxhash', declare_dependency(link_with: library, include_directories: '.',
                                                          compile_args: flags))
