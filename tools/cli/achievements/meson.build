cli_sources += files(
  'cheevos.c', 'explain.c', 'playtest.c', 'report.c', 'tables.c',
  'assertions/check.c', 'assertions/check_run.c', 'assertions/check_set.c', 'assertions/file.c', 'assertions/forms.c',
  'assertions/jobs.c', 'assertions/junit.c', 'assertions/test.c',
)
