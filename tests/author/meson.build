suites += {'author': {'sources': files('test_init.c', 'test_recorder.c', 'test_sync.c')}}
