suites += {'cli': {'sources': files('test_queries.c')}}
