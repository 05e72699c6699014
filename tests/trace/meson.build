suites += {'trace': {'sources': files('bulk.c', 'model.c', 'test_diff.c', 'test_file.c', 'test_following.c', 'test_log.c',
                                      'test_map.c', 'test_mishaps.c', 'test_model.c', 'test_query.c', 'test_rows.c',
                                      'test_store.c', 'test_version1.c')}}
