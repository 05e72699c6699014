suites += {'m6502': {'sources': files('rig.c', 'test_bus_codec.c', 'test_commands.c', 'test_cpu.c', 'test_cpulog.c', 'test_diff.c',
                                     'test_demo.c', 'test_machine.c', 'test_singlestep.c')}}
