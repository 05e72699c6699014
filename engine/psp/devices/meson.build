library_sources += files('controller.c', 'display.c', 'ge.c', 'ge_queue.c', 'interrupts.c', 'modules.c', 'power.c',
                         'utility.c')
psp_libraries += ['display', 'interrupts', 'controller', 'ge', 'power', 'modules', 'utility']
