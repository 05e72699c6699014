includes += include_directories('include')

library_dependencies += cc.find_library('m', required: false)
library_sources += files(
  # Reading sets.
  'format.c', 'load.c', 'local.c', 'logic.c', 'notes.c', 'number.c', 'presence.c', 'published.c', 'set.c',
  # Running them.
  'board.c', 'display.c', 'evaluator.c', 'formula.c', 'graph.c', 'inspection.c', 'lineup.c', 'live.c', 'memory.c',
  'results.c', 'run.c', 'set_run.c', 'stepper.c', 'terms.c', 'window.c',
  # Running what has read unrecorded memory.
  'unknown/achievement.c', 'unknown/board.c', 'unknown/display.c', 'unknown/estimate.c', 'unknown/estimator.c',
  'unknown/stepper.c', 'unknown/window.c',
  # Judging them.
  'footprint.c', 'pieces.c', 'sightings.c', 'variant.c',
  'lint/flags.c', 'lint/lint.c', 'lint/operands.c', 'lint/pairs.c', 'lint/ranges.c', 'lint/traces.c',
  'coverage/goals.c', 'coverage/measure.c', 'coverage/outcomes.c', 'coverage/report.c',
  # Showing the results.
  'operand_notes.c', 'report/conditions.c', 'report/explain.c', 'report/explain_inspection.c',
  'report/moves.c', 'report/report.c', 'report/tables.c',
)

# The script that runs a module becomes a list of C strings, one a line.
module_script = import('fs').read('print-module.mjs').replace('\\', '\\\\').replace('"', '\\"').replace('?', '\\?')
configure_file(output: 'module_script.h',
               configuration: {'MODULE_SCRIPT_LINES': '"' + module_script.replace('\n', '\\n", "') + '"'})
library_sources += files('module.c')
