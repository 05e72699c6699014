library_sources += files('by_address.c', 'by_name.c', 'calls_check.c', 'gnu_map.c', 'labels.c', 'layout_check.c',
                         'ld65.c', 'ld65_check.c', 'ld65_library.c', 'ld65_parse.c', 'path.c', 'table.c')
# Only its header is used here; see libdw.h.
libdw = dependency('libdw', required: get_option('dwarf'), include_type: 'system')
library_dependencies += libdw.partial_dependency(compile_args: true, includes: true)
has_libdw = libdw.found()
library_sources += has_libdw ? files('dwarf.c', 'dwarf_types.c', 'elf.c') : files('no_elf.c')
