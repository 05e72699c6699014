suites += {'starts': {'sources': files('../replay/zip_file.c', 'starts.c', 'test_play.c', 'test_pokes.c', 'test_retroarch.c', 'test_saves.c',
                                       'test_states.c', '../cores/habit.c', '../pad/ps1_support.c', '../psp/guests.c'),
                      'dependencies': dependency('libiso9660', include_type: 'system', required: get_option('tests')),
                      'depends': [habit_core, ps1_guests, psp_guests, test_roms]}}
