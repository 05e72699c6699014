cli_sources += files('audit.c', 'bisect.c', 'content.c', 'desync.c', 'guard.c', 'progress.c', 'record.c', 'replay.c',
                     'repro.c', 'snapshots.c')
commands += ['record', 'replay', 'audit', 'bisect', 'cut', 'strip']
exporters += ['png', 'state']
