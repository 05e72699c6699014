subdir('author')
subdir('checks')
subdir('cli')
subdir('node')
subdir('player')
subdir('retroarch')
subdir('viewer')

examples_folder = get_option('datadir') / 'retrace'
install_subdir('demo', install_dir: examples_folder)
install_subdir('example', install_dir: examples_folder)
executable('toy', 'example/toy.c', dependencies: retrace_dep)
example_cpu_programs = [executable('bus', 'example/cpu/bus.c', 'example/cpu/cpu.c', dependencies: retrace_dep),
                        executable('harness', 'example/cpu/harness.c', 'example/cpu/cpu.c')]
