subdir('overrun')

suites += {'debug': {'sources': files('games.c', 'test_gdb.c', 'test_listing.c', 'test_mgba.c', 'test_timeline.c', 'test_observer.c', 'test_parting.c', 'test_who_wrote.c'),
                     'depends': [overrun_games, psp_guests, test_roms]}}
