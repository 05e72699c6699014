machine_sources += files(
  'battery.c', 'descriptors.c', 'files.c', 'flash.c', 'folders.c', 'game_folder.c', 'host.c',
  'paths.c', 'terminal.c')
