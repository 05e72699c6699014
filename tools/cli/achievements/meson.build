cli_sources += files(
  'cheevos.c', 'lint.c', 'playtest.c', 'test.c',
)
