suites += {'golden': {'sources': files('test_golden.c')}}
