cli_sources = files('arguments.c', 'jobs.c', 'locations.c', 'output.c', 'sibling.c', 'spawn.c')
cli_dependencies = []

# Commands that are programs beside `retrace`. Where its libraries are found, each adds
# `{'NAME': {'sources': [...], 'dependencies': [...]}}`, and defines its command as any other does.
siblings = {}

subdir('runs')
subdir('traces')
subdir('achievements')
subdir('author')
subdir('shots')
subdir('cpu')
subdir('psp')
