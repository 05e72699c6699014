cli_sources += files('comparison.c', 'export_script.c', 'import_duckstation.c', 'pages.c', 'report.c', 'shots.c')
