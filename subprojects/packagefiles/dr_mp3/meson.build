project('dr_mp3', 'c', version: '0.6.33', license: 'MIT-0', default_options: ['warning_level=0', 'werror=false'])

# The same samples on every host: no SIMD, no fused operations, and no stack garbage, which a damaged frame would read.
same_everywhere = ['-DDR_MP3_NO_SIMD', '-ffp-contract=off']
same_everywhere += meson.get_compiler('c').get_supported_arguments('-ftrivial-auto-var-init=zero')

source = configure_file(input: 'src/codecs/dr_libs/dr_mp3.h', output: 'dr_mp3.c', copy: true)
library = static_library('dr_mp3', source, gnu_symbol_visibility: 'hidden', override_options: 'optimization=2',
                         c_args: [same_everywhere, '-DDR_MP3_IMPLEMENTATION', '-DDR_MP3_ONLY_MP3', '-DDR_MP3_NO_STDIO'])
dr_mp3_dep = declare_dependency(link_with: library,
                                include_directories: include_directories('src/codecs/dr_libs', is_system: true))
