project('zstd', 'c', version: '1.5.4', default_options: ['warning_level=0', 'werror=false'])
add_project_arguments('-D_GNU_SOURCE', '-Werror=implicit-function-declaration', language: 'c')
install_data('LICENSE', rename: 'zstd.txt', install_dir: get_option('datadir') / 'licenses/retrace')

sources = []
foreach folder, names : {
  'common': ['debug', 'entropy_common', 'error_private', 'fse_decompress', 'pool', 'threading', 'xxhash', 'zstd_common'],
  'compress': ['fse_compress', 'hist', 'huf_compress', 'zstd_compress', 'zstd_compress_literals',
               'zstd_compress_sequences', 'zstd_compress_superblock', 'zstd_double_fast', 'zstd_fast', 'zstd_lazy',
               'zstd_ldm', 'zstd_opt'],
  'decompress': ['huf_decompress', 'zstd_ddict', 'zstd_decompress', 'zstd_decompress_block'],
}
  foreach name : names
    sources += 'lib' / folder / name + '.c'
  endforeach
endforeach
library = static_library('zstd', sources, c_args: ['-DZSTD_DISABLE_ASM', '-DZSTDLIB_VISIBLE=', '-DZSTD_TRACE=0'],
                         gnu_symbol_visibility: 'hidden')
meson.override_dependency('libzstd', declare_dependency(link_with: library, include_directories: 'lib'))
