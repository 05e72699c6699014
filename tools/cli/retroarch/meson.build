cli_sources += files('retroarch.c')
