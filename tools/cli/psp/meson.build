cli_sources += files('autotest.c', 'diagnose.c')
