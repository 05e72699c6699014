# Only its header is used here. The library is loaded when an instruction is listed.
has_capstone = cc.has_header('capstone/capstone.h', required: get_option('capstone'))
machine_sources += files(has_capstone ? 'capstone.c' : 'no_capstone.c', 'assembly.c')
