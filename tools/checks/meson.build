checks_sources = files(
  'assertions/check.c', 'assertions/check_condition.c', 'assertions/check_machine.c', 'assertions/check_output.c', 'assertions/check_picture.c',
  'assertions/check_run.c', 'assertions/check_set.c', 'assertions/check_value.c', 'assertions/coverage.c', 'assertions/file.c',
  'assertions/forms.c', 'assertions/junit.c', 'assertions/series.c', 'assertions/settings.c', 'assertions/suite.c',
  'assertions/moment.c', 'assertions/worker.c',
  'autotest/cases.c', 'autotest/run.c', 'autotest/verdict.c', 'diagnosis.c', 'lines.c',
  'shots/comparison.c', 'shots/folder.c', 'shots/markers.c', 'shots/pages.c',
  'shrink/crew.c', 'shrink/quick.c', 'shrink/shrink.c', 'shrink/whole.c', 'shrink/worker.c',
  'singlestep/files.c', 'singlestep/harness.c', 'singlestep/judge.c', 'singlestep/suite.c',
)
