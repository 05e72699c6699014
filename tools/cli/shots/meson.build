cli_sources += files('comparison.c', 'export_script.c', 'pages.c', 'report.c', 'shots.c')
