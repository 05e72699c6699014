subdir('pad')
subdir('m6502')
subdir('nes')
subdir('psp')
subdir('libretro')

machine_sources += files('battery.c', 'consoles.c', 'iso9660.c', 'machine.c', 'poke.c', 'tracks.c')
