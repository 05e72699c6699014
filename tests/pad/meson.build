subdir('ps1')

suites += {'pad': {'sources': files('ps1_support.c', 'shot_support.c', 'test_duckstation.c', 'test_export.c',
                                    'test_guest_side.c', 'test_ps1_content.c', 'test_ps1_kernel.c', 'test_ps1_menu.c',
                                    'test_ps1_printf.c', 'test_report.c', 'test_script.c'),
                   'dependencies': dependency('libiso9660', include_type: 'system', required: get_option('tests')),
                   'depends': ps1_guests}}
