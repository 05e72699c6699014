cli_sources += files(
  'cheevos.c', 'playtest.c', 'test.c',
)
