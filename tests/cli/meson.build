suites += {'cli': {'sources': files('test_diff.c', 'test_emulators.c', 'test_pointers.c', 'test_pspstate.c', 'test_queries.c', 'test_unrecorded.c')}}
