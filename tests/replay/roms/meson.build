# Our own ROMs for Debian's cores. Without cc65, the tests that need them are skipped.
test_roms = []
ld65 = find_program('ld65', required: false)
ca65 = find_program('ca65', required: false)
if ca65.found() and ld65.found()
  foreach name, source : {
    'pad.nes': ['nes.s'],
    'four_score.nes': ['four_score.s'],
    'traps.nes': ['traps.s'],
    'pad.sfc': ['snes.s'],
    'pad.gb': ['gb.s'],
    'pad.gbc': ['gb.s', ['-D', 'COLOR']],
    'clock.gb': ['gb.s', ['-D', 'CLOCK']],
    'pad.gba': ['gba.s'],
  }
    object = custom_target(name + '.o', input: source[0], output: name + '.o',
                           command: [ca65, source.get(1, []), '-o', '@OUTPUT@', '@INPUT@'])
    test_roms += custom_target(name, input: ['flat.cfg', object], output: name,
                               command: [ld65, '-o', '@OUTPUT@', '-C', '@INPUT@'])
  endforeach
endif

suites += {'consoles': {'sources': files('test_consoles.c'), 'depends': test_roms}}
