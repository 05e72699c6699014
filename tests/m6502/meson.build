our_harness = executable('our_harness', 'harness_cpu.c', '../../tools/example/cpu/harness.c', dependencies: internal,
                         build_by_default: false)
suites += {'m6502': {'sources': files('rig.c', 'test_bus_codec.c', 'test_commands.c', 'test_cpu.c', 'test_cpulog.c', 'test_diff.c',
                                     'test_demo.c', 'test_machine.c', 'test_singlestep.c', 'test_harness.c',
                                     'test_log_fields.c', 'test_outside_bus.c'),
                     'depends': [our_harness, example_cpu_programs]}}
