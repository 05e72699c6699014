machine_sources += files('listed.c', 'parting.c', 'spot.c', 'writes.c')
