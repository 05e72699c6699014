# Each machine's folder adds NAME here, and defines `const rtr_machine_type rtr_NAME_type`.
machines = []

subdir('pad')
subdir('m6502')
subdir('psp')
subdir('libretro')

machine_list = ''
foreach name : machines
  machine_list += ' X(@0@)'.format(name)
endforeach
configure_file(output: 'machine_list.h', configuration: {'RTR_MACHINES(X)': machine_list})

machine_sources += files('iso9660.c', 'machine.c')
