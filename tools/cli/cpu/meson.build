cli_sources += files(
  'diff_bus.c', 'diff_logs.c', 'disasm.c', 'formats.c', 'show.c', 'singlestep.c',
  'who_wrote.c',
)
