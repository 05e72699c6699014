author_sources = files('coverage.c', 'game_folder.c', 'labels.c', 'scaffold.c', 'source_text.c',
                       'sync.c', 'watchlist.c')

# Each text becomes a list of C strings, one a line.
texts = configuration_data()
foreach macro, path : {'RECORDER_LINES': '../bizhawk/record-scenario.lua',
                       'CONFIG_LINES': '../bizhawk/recorder-config.lua', 'EXAMPLE_LINES': 'example.test.js'}
  escaped = import('fs').read(path).replace('\\', '\\\\').replace('"', '\\"').replace('?', '\\?')
  texts.set(macro, '"' + escaped.replace('\n', '\\n", "') + '"')
endforeach
configure_file(output: 'texts.h', configuration: texts)
