os_parent = executable('parent', 'parent.c', link_with: libretrace.get_static_lib(), include_directories: includes,
                       dependencies: library_dependencies, build_by_default: false)
suites += {'os': {'sources': files('test_child.c', 'test_portable.c', 'test_streams.c'), 'depends': os_parent}}
