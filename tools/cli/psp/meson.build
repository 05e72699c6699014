cli_sources += files('autotest.c', 'cases.c', 'verdict.c')
commands += ['autotest']

subdir('diagnose')
