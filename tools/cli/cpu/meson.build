cli_sources += files(
  'diff_bus.c', 'diff_logs.c', 'disasm.c', 'formats.c', 'show.c', 'singlestep.c',
  'step_files.c', 'step_judge.c', 'step_report.c', 'who_wrote.c',
)
