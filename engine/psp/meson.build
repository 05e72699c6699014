subdir('cpu')
subdir('devices')
subdir('gpu')
subdir('io')
subdir('kernel')
subdir('loader')

machine_sources += files('call_log.c', 'call_names.c', 'error_text.c')
machine_sources += files('debug.c', 'fields.c', 'guest_memory.c', 'libraries.c', 'machine.c', 'memory.c', 'report.c',
                         'revision.c', 'state.c')
