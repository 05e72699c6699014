project('retrace', 'c', version: '0.1.0', license: 'MIT', meson_version: '>=1.0.0',
        default_options: ['c_std=c11', 'warning_level=3', 'buildtype=release', 'b_ndebug=false'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64', '-DRTR_VERSION="@0@"'.format(meson.project_version()),
  # Fused multiply-adds would make a guest's floating point depend on the host.
  '-ffp-contract=off',
  cc.get_supported_arguments('-Wshadow', '-Wconversion', '-Wno-sign-conversion', '-Wstrict-prototypes',
                             '-Wmissing-prototypes', '-Wformat=2', '-Wno-format-nonliteral', '-Wno-format-truncation',
                             '-Wvla', '-Wundef', '-Wwrite-strings'),
  language: 'c')

includes = [include_directories('.')]
library_sources = []
library_dependencies = []

subdir('trace')
subdir('engine')
subdir('replay')
subdir('cheevos')

libretrace = both_libraries('retrace', library_sources, include_directories: includes,
                            dependencies: library_dependencies, gnu_symbol_visibility: 'hidden', soversion: 0,
                            install: true)
# Our own programs link statically, which also gives them the headers that are not installed.
pinned_time = static_library('pinned_time', pinned_time_sources, include_directories: includes)
internal = declare_dependency(link_with: libretrace.get_static_lib(), link_whole: pinned_time,
                              link_args: pinned_time_link_args, include_directories: includes,
                              dependencies: library_dependencies)
internal_headers = internal.partial_dependency(includes: true, compile_args: true)

subdir('tools')
cli = declare_dependency(link_with: static_library('cli', cli_sources, dependencies: [internal_headers, cli_dependencies]),
                         dependencies: [internal, cli_dependencies])
sibling_programs = []
foreach name, sibling : siblings
  sibling_programs += executable('retrace-' + name, 'tools/cli/sibling_main.c', sibling['sources'], install: true,
                                 c_args: '-DCLI_SIBLING=cli_@0@_command'.format(name),
                                 dependencies: [cli, sibling['dependencies']])
endforeach
retrace = executable('retrace', 'tools/cli/main.c', dependencies: cli, link_depends: sibling_programs, install: true)

criterion = dependency('criterion', required: get_option('tests'), include_type: 'system')
if criterion.found()
  subdir('tests')
endif
if get_option('bench')
  subdir('bench')
endif
