# Each folder adds `{'NAME': {'sources': [...]}}`, with optional 'dependencies' and 'depends'.
benches = {}

subdir('traces')
subdir('cheevos')
subdir('debug')
subdir('m6502')
subdir('nes')
subdir('ps1')
subdir('psp')
subdir('shrink')

bench_support = static_library('bench_support', 'support/bare_core.c', 'support/bench.c', 'support/overhead.c',
                               dependencies: internal_headers, build_by_default: false,
                               c_args: ['-DSOURCE_FOLDER="@0@"'.format(meson.project_source_root()),
                                        '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root())])

bench_programs = []
foreach name, bench : benches
  bench_programs += executable('bench_' + name, bench['sources'], link_with: bench_support,
                               dependencies: [internal, bench.get('dependencies', [])],
                               build_by_default: false)
  bench_programs += bench.get('depends', [])
endforeach
alias_target('bench-programs', retrace, bench_programs)
