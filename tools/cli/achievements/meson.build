cli_sources += files(
  'cheevos.c', 'explain.c', 'lint.c', 'playtest.c', 'test.c',
)
