library_sources += files('bus_recorder.c', 'copy.c', 'cpulog_writer.c', 'group_log.c', 'hash_set.c', 'matcher.c', 'memory_packer.c',
                         'memory_sink.c', 'outside_bus.c', 'packer.c', 'partial_memory.c', 'pooler.c', 'running_hash.c',
                         'scan.c', 'sealer.c', 'state_split.c', 'trial.c', 'writer.c', 'writer_emit.c',
                         'writer_frames.c')
