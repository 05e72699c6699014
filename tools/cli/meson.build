cli_sources = checks_sources + files('arguments.c', 'jobs.c', 'locations.c', 'output.c', 'program.c')
cli_dependencies = []

subdir('runs')
subdir('traces')
subdir('achievements')
subdir('author')
subdir('shots')
subdir('cpu')
subdir('psp')
