cli_sources = files('arguments.c', 'locations.c', 'main.c', 'output.c')
cli_dependencies = []

# Each folder adds the names of what it defines; see cli.h and formats.h.
commands = []
importers = []
exporters = []

subdir('runs')
subdir('traces')
subdir('achievements')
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
configure_file(output: 'lists.h', configuration: lists)
