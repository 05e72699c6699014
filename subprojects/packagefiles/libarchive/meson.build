project('libarchive', 'c', version: '3.6.2', default_options: ['warning_level=0', 'werror=false'])
add_project_arguments('-D_GNU_SOURCE', '-Werror=implicit-function-declaration', '-include', meson.current_source_dir() / 'utf8_locale.h', language: 'c')
install_data('COPYING', rename: 'libarchive.txt', install_dir: get_option('datadir') / 'licenses/retrace')

assert(host_machine.system() == 'windows', 'this wrap is for Windows; install the library from your system')

# Only the readers of zip and 7z. The configuration is the one that libarchive keeps for Android's Windows tools.
sources = ['libarchive/filter_fork_windows.c']
foreach name : ['acl', 'check_magic', 'cryptor', 'entry', 'entry_sparse', 'entry_xattr', 'hmac', 'ppmd7', 'ppmd8', 'random',
                'read', 'read_add_passphrase', 'read_open_filename', 'read_support_format_7zip', 'read_support_format_zip', 'rb', 'string',
                'string_sprintf', 'util', 'virtual', 'windows', 'cmdline']
  sources += 'libarchive/archive_@0@.c'.format(name)
endforeach
shared_library('archive-13', sources, include_directories: 'contrib/android/config', install: true,
               c_args: ['-DPLATFORM_CONFIG_H="windows_host.h"', '-DHAVE_ZLIB_H', '-DHAVE_LZMA_H', '-DHAVE_LIBLZMA',
                        '-D__LIBARCHIVE_CONFIG_H_INCLUDED'],
               dependencies: [dependency('zlib'), dependency('liblzma'), meson.get_compiler('c').find_library('bcrypt')])
meson.override_dependency('libarchive', declare_dependency(include_directories: 'libarchive'))
