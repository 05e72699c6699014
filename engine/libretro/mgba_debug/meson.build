# Only libmgba's headers are used: its code is in the core. They describe the structures of one release alone.
mgba_release = ''
libmgba = cc.find_library('mgba', has_headers: 'mgba/core/version.h', required: get_option('mgba'))
if libmgba.found() and meson.can_run_host_binaries()
  mgba_release = cc.run('''#include <mgba/core/version.h>
                           #include <stdio.h>
                           int main(void) { return puts(projectVersion) < 0; }''',
                        dependencies: libmgba, name: 'the release of libmgba').stdout().strip()
endif
has_mgba = get_option('mgba').require(mgba_release.startswith('0.10.'), error_message: 'it needs libmgba 0.10').allowed()
if has_mgba
  configure_file(output: 'release.h', configuration: {'RTR_MGBA_RELEASE': '"' + mgba_release + '"'})
endif
machine_sources += has_mgba ? files('advance.c', 'attach.c', 'game_boy.c') : files('no_mgba.c')
