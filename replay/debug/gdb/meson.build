machine_sources += files('monitor.c', 'packets.c', 'request.c', 'server.c', 'target.c')
