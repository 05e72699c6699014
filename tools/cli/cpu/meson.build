cli_sources += files(
  'diff_bus.c', 'diff_logs.c', 'disasm.c', 'formats.c', 'show.c', 'singlestep.c',
  'parting.c', 'spot.c', 'who_wrote.c',
)
cli_sources += files('debug.c', 'disasm_steps.c')
