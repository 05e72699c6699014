cli_sources = files('arguments.c', 'jobs.c', 'locations.c', 'output.c', 'sibling.c', 'spawn.c')
cli_dependencies = []

# Each folder adds the names of what it defines; see cli.h and formats.h.
commands = []
importers = []
exporters = []

# Commands that `retrace` hands to a program beside it, with their lines in --help. Where its libraries are found, each
# adds `{'NAME': {'sources': [...], 'dependencies': [...]}}` to `siblings`, and defines its command as any other does.
sibling_summaries = {
  'play': 'Play a game in a window, and record it',
  'view': 'Look through traces in a browser',
}
siblings = {}

subdir('runs')
subdir('traces')
subdir('achievements')
subdir('author')
subdir('shots')
subdir('cpu')
subdir('psp')

lists = configuration_data()
foreach macro, names : {'CLI_COMMANDS(X)': commands, 'CLI_IMPORTERS(X)': importers, 'CLI_EXPORTERS(X)': exporters}
  entries = ''
  foreach name : names
    entries += ' X(@0@)'.format(name)
  endforeach
  lists.set(macro, entries)
endforeach
entries = ''
foreach name, summary : sibling_summaries
  entries += ' X(@0@, "@1@")'.format(name, summary)
endforeach
lists.set('CLI_SIBLINGS(X)', entries)
configure_file(output: 'lists.h', configuration: lists)
