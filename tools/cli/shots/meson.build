cli_sources += files('export_script.c', 'report.c')
