cli_sources += files('diagnose.c', 'findings.c')
