cli_sources += files('changes.c', 'check.c', 'csv.c', 'diff.c', 'diff_report.c', 'dump.c', 'export.c', 'get.c',
                     'import.c', 'info.c', 'mark.c', 'search.c', 'store.c', 'values.c')
commands += ['diff', 'info', 'get', 'dump', 'changes', 'search', 'mark', 'check', 'import', 'export', 'list', 'remove']
exporters += ['csv', 'stdout', 'rtr']
