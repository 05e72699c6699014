subdir('pad')
subdir('m6502')
subdir('psp')
subdir('libretro')

machine_sources += files('consoles.c', 'iso9660.c', 'machine.c')
