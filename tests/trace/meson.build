suites += {'trace': {'sources': files('model.c', 'test_model.c')}}
