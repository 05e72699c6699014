machine_sources += files('choice.c', 'members.c', 'unpack.c')
# Only its header is used here; see reader.c.
libarchive = dependency('libarchive', required: get_option('archives'), include_type: 'system')
machine_dependencies += libarchive.partial_dependency(compile_args: true, includes: true)
has_archives = libarchive.found()
machine_sources += files(has_archives ? 'reader.c' : 'no_reader.c')
