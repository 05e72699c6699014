# Each folder adds `{'NAME': {'sources': [...]}}`, with optional 'dependencies', 'c_args' and 'depends' (targets that
# its tests read from the build folder, such as guest programs).
suites = {}

core_defaults = files('cores/core_defaults.c')

subdir('os')
subdir('trace')
subdir('replay')
subdir('replay/roms')
subdir('cores')
subdir('content')
subdir('retroarch')
subdir('cli')
subdir('cheevos')
subdir('checks')
subdir('author')
subdir('m6502')
subdir('nes')
subdir('pad')
subdir('psp')
subdir('debug')
subdir('symbols')
subdir('starts')
subdir('golden')
subdir('fuzz')

test_support = static_library('test_support', 'support/support.c', dependencies: [internal_headers, criterion],
                              build_by_default: false,
                              c_args: ['-DSOURCE_FOLDER="@0@"'.format(meson.project_source_root()),
                                       '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root())])

test_programs = []
foreach name, suite : suites
  program = executable('test_' + name, suite['sources'], link_with: test_support, c_args: suite.get('c_args', []),
                       dependencies: [internal, criterion, suite.get('dependencies', [])],
                       build_by_default: false)
  test(name, program, args: ['--verbose'], depends: [retrace, suite.get('depends', [])], timeout: 600,
       is_parallel: false)
  test_programs += [program, suite.get('depends', [])]
endforeach
alias_target('test-programs', retrace, test_programs)
