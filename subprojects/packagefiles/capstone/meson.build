project('capstone', 'c', version: '4.0.2', default_options: ['warning_level=0', 'werror=false'])
add_project_arguments('-D_GNU_SOURCE', '-Werror=implicit-function-declaration', language: 'c')
install_data('LICENSE.TXT', rename: 'capstone.txt', install_dir: get_option('datadir') / 'licenses/retrace')

assert(host_machine.system() == 'windows', 'this wrap is for Windows; install the library from your system')

sources = ['MCInst.c', 'MCInstrDesc.c', 'MCRegisterInfo.c', 'SStream.c', 'cs.c', 'utils.c']
foreach cpu : ['ARM', 'Mips']
  foreach part : ['Disassembler', 'InstPrinter', 'Mapping', 'Module']
    sources += 'arch' / cpu / cpu + part + '.c'
  endforeach
endforeach
shared_library('capstone-4', sources, include_directories: 'include', install: true,
               c_args: ['-DCAPSTONE_HAS_ARM', '-DCAPSTONE_HAS_MIPS', '-DCAPSTONE_USE_SYS_DYN_MEM', '-O1'])
meson.override_dependency('capstone', declare_dependency(
  include_directories: include_directories('include', is_system: true)))
