cli_sources += files(
  'cheevos.c', 'explain.c', 'playtest.c', 'report.c', 'tables.c', 'test.c',
)
