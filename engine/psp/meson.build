# Each folder adds NAME here, and defines `const psp_library psp_NAME_library`.
psp_libraries = ['report']

subdir('cpu')
subdir('kernel')
subdir('loader')
subdir('io')
subdir('gpu')
subdir('devices')

psp_library_list = ''
foreach name : psp_libraries
  psp_library_list += ' X(@0@)'.format(name)
endforeach
configure_file(output: 'library_list.h', configuration: {'PSP_LIBRARIES(X)': psp_library_list})

machine_sources += files('fields.c', 'guest_memory.c', 'libraries.c', 'machine.c', 'memory.c', 'report.c', 'state.c')
