machine_sources += files('accesses.c', 'addresses.c', 'blocks.c', 'branches.c', 'fpu.c', 'gateway.c', 'integer.c',
                         'recompiler.c', 'translator.c', 'vfpu.c', 'x64.c')
