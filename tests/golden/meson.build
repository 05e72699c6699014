write_filters = executable('write_filters', 'write_filters.c', dependencies: internal, build_by_default: false)
suites += {'golden': {'sources': files('test_golden.c'), 'depends': [write_filters]}}
