library_sources += files('bus_recorder.c', 'copy.c', 'hash_set.c', 'memory_sink.c', 'packer.c', 'running_hash.c',
                         'scan.c', 'writer.c')
