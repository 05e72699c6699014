suites += {'cli': {'sources': files('test_pspstate.c', 'test_queries.c', 'test_unrecorded.c')}}
