cli_sources += files('audit.c', 'bisect.c', 'desync.c', 'machines.c', 'media.c', 'progress.c', 'record.c', 'replay.c',
                     'repro.c', 'shrink.c', 'snapshots.c')
