project('elfutils', 'c', version: '0.188', default_options: ['warning_level=0', 'werror=false'])
add_project_arguments('-D_GNU_SOURCE', '-Werror=implicit-function-declaration', language: 'c')
install_data('COPYING-LGPLV3', rename: 'elfutils.txt', install_dir: get_option('datadir') / 'licenses/retrace')

assert(host_machine.system() == 'windows', 'this wrap is for Windows; install the library from your system')

# libdw and libelf in one library, with what trace/symbols calls. windows/ has what they expect of glibc.
subdir('windows')
subdir('elfutils')
sources = ['lib/next_prime.c', 'libdwelf/dwelf_dwarf_gnu_debugaltlink.c', 'windows/glibc.c']
foreach folder, names : {
  'libdw': [
    'dwarf_abbrev_hash', 'dwarf_aggregate_size', 'dwarf_attr', 'dwarf_attr_integrate', 'dwarf_begin',
    'dwarf_begin_elf', 'dwarf_child', 'dwarf_default_lower_bound', 'dwarf_diecu', 'dwarf_diename',
    'dwarf_dieoffset', 'dwarf_end', 'dwarf_error', 'dwarf_filesrc', 'dwarf_formaddr', 'dwarf_formblock',
    'dwarf_formref', 'dwarf_formref_die', 'dwarf_formsdata', 'dwarf_formstring', 'dwarf_formudata',
    'dwarf_get_units', 'dwarf_getabbrev', 'dwarf_getalt', 'dwarf_getlocation', 'dwarf_getlocation_attr',
    'dwarf_getlocation_die', 'dwarf_getlocation_implicit_pointer', 'dwarf_getsrc_die', 'dwarf_getsrcfiles',
    'dwarf_getsrclines', 'dwarf_hasattr', 'dwarf_haschildren', 'dwarf_haspc', 'dwarf_highpc', 'dwarf_lineno',
    'dwarf_linesrc', 'dwarf_lowpc', 'dwarf_nextcu', 'dwarf_offdie', 'dwarf_peel_type', 'dwarf_ranges',
    'dwarf_siblingof', 'dwarf_sig8_hash', 'dwarf_srclang', 'dwarf_tag', 'dwarf_whatform', 'frame-cache',
    'libdw_alloc', 'libdw_find_split_unit', 'libdw_findcu', 'libdw_form',
  ],
  'libelf': [
    'elf32_getchdr', 'elf32_getphdr', 'elf32_getshdr', 'elf32_xlatetof', 'elf64_getchdr', 'elf64_getphdr',
    'elf64_getshdr', 'elf64_xlatetof', 'elf_begin', 'elf_cntl', 'elf_compress', 'elf_compress_gnu', 'elf_end',
    'elf_error', 'elf_getdata', 'elf_getphdrnum', 'elf_getscn', 'elf_getshdrnum', 'elf_getshdrstrndx', 'elf_kind',
    'elf_memory', 'elf_nextscn', 'elf_rawdata', 'elf_readall', 'elf_strptr', 'elf_version', 'gelf_fsize',
    'gelf_getchdr', 'gelf_getehdr', 'gelf_getphdr', 'gelf_getshdr', 'gelf_getsym', 'gelf_xlate', 'gelf_xlatetof',
  ],
}
  foreach name : names
    sources += folder / name + '.c'
  endforeach
endforeach
shared_library('dw-1', sources, c_args: ['-DHAVE_CONFIG_H', '-mno-ms-bitfields', '-O1'], override_options: 'c_std=gnu11',
               include_directories: ['windows', 'lib', 'libdw', 'libelf', 'libebl', 'libdwelf', 'libdwfl'],
               dependencies: [dependency('zlib'), dependency('threads')], install: true)
meson.override_dependency('libdw', declare_dependency(
  include_directories: include_directories('.', 'libdw', 'libelf', is_system: true),
  compile_args: ['-Duid_t=unsigned', '-Dgid_t=unsigned']))
