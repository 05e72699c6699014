subdir('guest')

suites += {'psp': {'sources': files('cso.c', 'guests.c', 'random_code.c', 'scenes.c', 'test_cpu.c', 'test_discs.c', 'test_drawing_threads.c',
                                    'test_graphics.c', 'test_homebrew.c', 'test_loader.c', 'test_music.c',
                                    'test_painters.c', 'test_programs.c', 'test_real_games.c',
                                    'test_recompiler.c', 'test_sizes.c', 'test_suite.c'),
                   'depends': psp_guests}}
