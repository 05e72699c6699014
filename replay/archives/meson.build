machine_sources += files('choice.c', 'members.c', 'unpack.c')
# Only its header is used here; see reader.c.
has_archives = cc.has_header('archive.h', required: get_option('archives'))
machine_sources += files(has_archives ? 'reader.c' : 'no_reader.c')
