cli_sources += files('autotest.c', 'cases.c', 'verdict.c')

subdir('diagnose')
