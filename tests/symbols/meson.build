suites += {'symbols': {'sources': files('builds.c', 'test_commands.c', 'test_formats.c', 'test_stale.c'), 'depends': psp_guests,
                       'dependencies': declare_dependency(compile_args: has_libdw ? '-DHAVE_LIBDW' : [])}}
