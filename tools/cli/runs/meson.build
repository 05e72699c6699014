cli_sources += files('content.c', 'desync.c', 'guard.c', 'progress.c', 'record.c', 'replay.c', 'snapshots.c')
commands += ['record', 'replay']
exporters += ['png', 'state']
