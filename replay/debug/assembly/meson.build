# Only its header is used here. The library is loaded when an instruction is listed.
capstone = dependency('capstone', required: get_option('capstone'), include_type: 'system')
machine_dependencies += capstone.partial_dependency(compile_args: true, includes: true)
has_capstone = capstone.found()
machine_sources += files(has_capstone ? 'capstone.c' : 'no_capstone.c', 'assembly.c')
