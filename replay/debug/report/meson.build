machine_sources += files('listed.c', 'parting.c', 'spot.c', 'steps.c', 'writes.c')
