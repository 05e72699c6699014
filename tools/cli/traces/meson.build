cli_sources += files('changes.c', 'check.c', 'diff.c', 'diff_gaps.c', 'diff_hints.c', 'diff_report.c', 'dump.c', 'export.c', 'get.c',
                     'import.c', 'info.c', 'mark.c', 'salvage.c', 'search.c', 'store.c', 'values.c')
