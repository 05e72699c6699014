library_sources += files('bus_recorder.c', 'copy.c', 'cpulog_writer.c', 'hash_set.c', 'memory_sink.c', 'outside_bus.c', 'packer.c', 'running_hash.c',
                         'scan.c', 'writer.c')
library_sources += files('partial_memory.c')
