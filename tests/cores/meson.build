# Like a real core it has no sanitizer, whose guard bytes the host's search of its variables would touch.
habit_core = shared_module('habit_libretro', 'habit_core.c', core_defaults, name_prefix: '', include_directories: includes,
                           override_options: ['b_sanitize=none'], build_by_default: false)

suites += {'cores': {'sources': files('habit.c', 'test_consoles.c', 'test_inputs.c', 'test_memory.c', 'test_states.c',
                                      '../replay/zip_file.c'),
                     'depends': [habit_core, test_roms]}}
