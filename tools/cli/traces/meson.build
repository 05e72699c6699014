cli_sources += files('check.c', 'dump.c', 'export.c', 'get.c', 'import.c', 'info.c', 'values.c')
commands += ['info', 'get', 'dump', 'check', 'import', 'export']
exporters += ['stdout', 'rtr']
