includes += include_directories('include')

library_dependencies += cc.find_library('m', required: false)
library_sources += files(
  # Reading sets.
  'format.c', 'load.c', 'local.c', 'logic.c', 'notes.c', 'number.c', 'presence.c', 'published.c', 'set.c',
  # Running them.
  'board.c', 'display.c', 'evaluator.c', 'graph.c', 'run.c', 'stepper.c', 'window.c',
)

# A peer for tests and benchmarks, never linked into the product. Debian ships it as an archive without the lib prefix.
rcheevos_archive = run_command(cc.cmd_array(), '-print-file-name=rcheevoslib.a', check: false).stdout().strip()
rcheevos = dependency('', required: false)
if import('fs').is_absolute(rcheevos_archive) and cc.has_header('rcheevos/rc_runtime_types.h')
  rcheevos = declare_dependency(link_args: [rcheevos_archive, '-lm'], compile_args: '-DHAVE_RCHEEVOS')
endif
