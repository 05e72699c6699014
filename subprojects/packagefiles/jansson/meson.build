project('jansson', 'c', version: '2.14', default_options: ['warning_level=0', 'werror=false'])
add_project_arguments('-D_GNU_SOURCE', '-Werror=implicit-function-declaration', language: 'c')
install_data('LICENSE', rename: 'jansson.txt', install_dir: get_option('datadir') / 'licenses/retrace')

configure_file(input: 'src/jansson_config.h.in', output: 'jansson_config.h', configuration: {
  'json_inline': 'inline', 'json_have_long_long': 1, 'json_have_localeconv': 1, 'json_have_atomic_builtins': 1,
  'json_have_sync_builtins': 1, 'var': 'var',
})
configure_file(output: 'jansson_private_config.h', configuration: {})
flags = ['-DUSE_URANDOM', '-DUSE_WINDOWS_CRYPTOAPI']
foreach name : ['ATOMIC_BUILTINS', 'CLOSE', 'FCNTL_H', 'GETPID', 'GETTIMEOFDAY', 'OPEN', 'READ', 'STDINT_H', 'SYS_TIME_H',
                'UNISTD_H']
  flags += '-DHAVE_' + name
endforeach
headers = include_directories('.', 'src')
library = static_library('jansson', 'src/dump.c', 'src/error.c', 'src/hashtable.c', 'src/hashtable_seed.c', 'src/load.c',
                         'src/memory.c', 'src/pack_unpack.c', 'src/strbuffer.c', 'src/strconv.c', 'src/utf.c',
                         'src/value.c', c_args: flags, include_directories: headers, gnu_symbol_visibility: 'hidden')
meson.override_dependency('jansson', declare_dependency(link_with: library, include_directories: headers))
