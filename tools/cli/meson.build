cli_sources = files('arguments.c', 'locations.c', 'output.c', 'program.c')

subdir('runs')
subdir('traces')
subdir('achievements')
subdir('author')
subdir('shots')
subdir('cpu')
subdir('psp')
