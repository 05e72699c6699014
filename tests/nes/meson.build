# tests/replay/roms has looked for cc65.
nes_programs = []
if ca65.found() and ld65.found()
  foreach name : ['idle', 'probes', 'scene', 'storm']
    object = custom_target(name + '.o', input: 'roms' / name + '.s', output: name + '.o', depend_files: 'roms/nes.inc',
                           command: [ca65, '-o', '@OUTPUT@', '@INPUT@'])
    nes_programs += custom_target(name + '.page', input: ['roms/page.cfg', object], output: name + '.page',
                                  command: [ld65, '-o', '@OUTPUT@', '-C', '@INPUT@'])
  endforeach
endif

suites += {'nes': {'sources': files('rig.c', 'test_cartridges.c', 'test_commands.c', 'test_console.c', 'test_mappers.c',
                                   'test_outside.c', 'test_storm.c'),
                   'depends': nes_programs}}
