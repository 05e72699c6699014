machine_sources += files('floats.c', 'fpu.c', 'interpreter.c', 'vfpu.c', 'vfpu_convert.c', 'vfpu_matrix.c',
                         'vfpu_registers.c', 'vfpu_unary.c')
