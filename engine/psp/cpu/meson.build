subdir('recompiler')

machine_sources += files('cpu.c', 'effects.c', 'floats.c', 'fpu.c', 'interpreter.c', 'vfpu.c', 'vfpu_convert.c',
                         'vfpu_matrix.c', 'vfpu_registers.c', 'vfpu_unary.c')
