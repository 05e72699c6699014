subdir('ps1')

suites += {'pad': {'sources': files('test_guest_side.c', 'test_script.c'), 'depends': ps1_guests}}
