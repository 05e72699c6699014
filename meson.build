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

is_windows = host_machine.system() == 'windows'
if is_windows
  add_project_arguments('-include', meson.current_source_dir() / 'trace/base/os/windows/libc.h', language: 'c')
  # MinGW's isnan and its kin would warn of every double.
  add_project_arguments('-Wno-float-conversion', language: 'c')
  # GCC cannot align the stack for AVX's vectors there, but stores them as if it had.
  add_project_arguments(cc.get_supported_arguments('-Wa,-muse-unaligned-vector-move'), language: 'c')
endif
if not get_option('avx2')
  add_project_arguments('-DRTR_PORTABLE', language: 'c')
endif
if get_option('b_sanitize') != 'none'
  add_project_arguments('-DRTR_SANITIZED', language: 'c')
endif

includes = [include_directories('.')]
library_sources = []
library_dependencies = []
machine_sources = []
machine_dependencies = [cc.find_library('m', required: false), dependency('zlib')]

subdir('trace')
subdir('cheevos')
if not meson.is_subproject()
  subdir('engine')
  subdir('replay')
endif

# What is installed reads, writes and tests traces, so it needs none of the machines' libraries.
# A DLL would otherwise export the functions of the libraries inside it.
libretrace = both_libraries('retrace', library_sources, include_directories: includes,
                            dependencies: library_dependencies, gnu_symbol_visibility: 'hidden', soversion: 0,
                            link_args: is_windows ? '-Wl,--exclude-libs,ALL' : [], install: not meson.is_subproject())
public_includes = include_directories('trace/include', 'cheevos/include')
retrace_dep = declare_dependency(link_with: libretrace.get_static_lib(), include_directories: public_includes)
meson.override_dependency('retrace', retrace_dep)
if meson.is_subproject()
  subdir_done()
endif
install_subdir('trace/include/retrace', install_dir: get_option('includedir'))
install_subdir('cheevos/include/retrace', install_dir: get_option('includedir'))
import('pkgconfig').generate(libretrace, description: 'Read, write and test emulator traces')

# A peer for tests and benchmarks, never linked into the product. Debian ships it as an archive without the lib prefix.
rcheevos_archive = run_command(cc.cmd_array(), '-print-file-name=rcheevoslib.a', check: false).stdout().strip()
rcheevos = dependency('', required: false)
if import('fs').is_absolute(rcheevos_archive) and cc.has_header('rcheevos/rc_runtime_types.h')
  rcheevos = declare_dependency(link_args: [rcheevos_archive, '-lm'], compile_args: '-DHAVE_RCHEEVOS')
endif

# Our own programs link statically, which also gives them the headers that are not installed.
libmachines = static_library('machines', machine_sources, include_directories: includes,
                             dependencies: [library_dependencies, machine_dependencies])
pinned_time = static_library('pinned_time', pinned_time_sources, include_directories: includes)
internal = declare_dependency(link_with: [libmachines, libretrace.get_static_lib()], link_whole: pinned_time,
                              link_args: pinned_time_link_args, include_directories: includes,
                              dependencies: [library_dependencies, machine_dependencies])
internal_headers = internal.partial_dependency(includes: true, compile_args: true)

subdir('tools')
libtools = static_library('tools', author_sources, checks_sources, cli_sources, dependencies: internal_headers)
cli = declare_dependency(link_with: [libtools, wrapper_setup], dependencies: internal)
# These commands are programs of their own, so that their libraries add nothing to the start of every other command.
sibling_programs = []
if sdl.found()
  sibling_programs += executable('retrace-play', player_sources, dependencies: [cli, sdl], install: true)
endif
if microhttpd.found()
  sibling_programs += executable('retrace-view', viewer_sources, dependencies: [cli, microhttpd], install: true)
endif
# `retrace retroarch` copies this for each core that it wraps.
sibling_programs += shared_library('retrace-wrapper', wrapper_sources, name_prefix: '', link_with: wrapper_setup,
                                   dependencies: internal, link_args: wrapper_link_args,
                                   install: true, install_dir: wrapper_folder)
retrace = executable('retrace', 'tools/cli/main.c', dependencies: cli, link_depends: sibling_programs, install: true)
subdir('tools/manual')

criterion = dependency('criterion', required: get_option('tests'), include_type: 'system')
if criterion.found()
  subdir('tests')
endif
if is_windows
  subdir('tests/windows')
endif
if get_option('bench')
  subdir('bench')
endif
