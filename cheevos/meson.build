includes += include_directories('include')

library_dependencies += cc.find_library('m', required: false)
library_sources += files(
  # Reading sets.
  'format.c', 'load.c', 'local.c', 'logic.c', 'notes.c', 'number.c', 'presence.c', 'published.c', 'set.c',
  # Running them.
  'board.c', 'display.c', 'evaluator.c', 'graph.c', 'run.c', 'stepper.c', 'window.c',
)
