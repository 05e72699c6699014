library_sources += files('choice.c', 'diff.c', 'diff_bus.c', 'diff_checks.c', 'diff_columns.c', 'diff_gaps.c', 'diff_logs.c',
                         'diff_memory.c', 'diff_report.c', 'diff_selection.c', 'running.c', 'verifier.c')
library_sources += files('diff_hints.c', 'diff_names.c', 'diff_shift.c', 'diff_written.c', 'palette.c')
