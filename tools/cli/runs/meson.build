cli_sources += files('audit.c', 'bisect.c', 'content.c', 'desync.c', 'guard.c', 'progress.c', 'record.c', 'replay.c',
                     'repro.c', 'snapshots.c')
