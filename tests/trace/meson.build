suites += {'trace': {'sources': files('model.c', 'test_diff.c', 'test_file.c', 'test_following.c', 'test_mishaps.c',
                                      'test_log.c', 'test_model.c', 'test_map.c', 'test_query.c', 'test_store.c',
                                      'test_version1.c')}}
