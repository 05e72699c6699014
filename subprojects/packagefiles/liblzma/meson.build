project('liblzma', 'c', version: '5.4.1', default_options: ['warning_level=0', 'werror=false'])
add_project_arguments('-D_GNU_SOURCE', '-Werror=implicit-function-declaration', language: 'c')
install_data('COPYING', rename: 'liblzma.txt', install_dir: get_option('datadir') / 'licenses/retrace')

assert(host_machine.system() == 'windows', 'this wrap is for Windows; install the library from your system')

# What an archive needs: the decoders. Its configuration for Visual Studio suits MinGW.
sources = []
foreach folder, names : {
  'check': ['check', 'crc32_fast', 'crc32_table', 'crc64_fast', 'crc64_table', 'sha256'],
  'common': ['alone_decoder', 'block_decoder', 'block_header_decoder', 'block_util', 'common', 'filter_common',
             'filter_decoder', 'filter_flags_decoder', 'index_hash', 'stream_decoder', 'stream_flags_common',
             'stream_flags_decoder', 'vli_decoder', 'vli_size'],
  'delta': ['delta_common', 'delta_decoder'],
  'lz': ['lz_decoder'],
  'lzma': ['lzma2_decoder', 'lzma_decoder'],
  'simple': ['arm', 'arm64', 'armthumb', 'ia64', 'powerpc', 'simple_coder', 'simple_decoder', 'sparc', 'x86'],
}
  foreach name : names
    sources += 'src/liblzma' / folder / name + '.c'
  endforeach
endforeach
headers = ['windows/vs2019', 'src/common']
foreach folder : ['api', 'check', 'common', 'delta', 'lz', 'lzma', 'rangecoder', 'simple']
  headers += 'src/liblzma' / folder
endforeach
library = static_library('lzma', sources, c_args: '-DHAVE_CONFIG_H', include_directories: headers)
meson.override_dependency('liblzma', declare_dependency(link_with: library, include_directories: 'src/liblzma/api',
                                                        compile_args: '-DLZMA_API_STATIC'))
