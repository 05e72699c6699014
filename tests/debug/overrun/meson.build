# One C program with a planted overrun, built with its symbols for each console whose compiler is there.
overrun_games = []
overrun_include = '-I' + meson.project_source_root()
# The variables stay in their order, and the functions stay calls.
overrun_gcc_flags = ['-g', '-fno-toplevel-reorder', '-fno-inline', '-fno-optimize-sibling-calls']

cc65 = find_program('cc65', required: false)
if cc65.found() and ca65.found() and ld65.found()
  compiled = custom_target('overrun.s', input: 'overrun.c', output: 'overrun.s', depend_files: 'game.h',
                           command: [cc65, '-t', 'none', '-g', '-O', overrun_include, '-o', '@OUTPUT@', '@INPUT@'])
  objects = []
  foreach name, source : {'nes_start.o': 'nes_start.s', 'overrun.o': compiled}
    objects += custom_target(name, input: source, output: name, command: [ca65, '-g', '-o', '@OUTPUT@', '@INPUT@'])
  endforeach
  overrun_games += custom_target('overrun.nes', input: ['nes.cfg', objects], output: ['overrun.nes', 'overrun.dbg'],
                                 command: [ld65, '-o', '@OUTPUT0@', '--dbgfile', '@OUTPUT1@', '-C', '@INPUT@',
                                           'none.lib'])
endif

if mips_gcc.found()
  overrun_games += custom_target('overrun_psp.elf', input: [psp_guest_runtime, 'psp.c', 'overrun.c'],
                                 output: 'overrun_psp.elf', depend_files: [psp_guest_headers, 'game.h'],
                                 command: [psp_guest_command, overrun_gcc_flags])
  overrun_games += custom_target('rebuilt_psp.elf', input: [psp_guest_runtime, 'spare.c', 'psp.c', 'overrun.c'],
                                 output: 'rebuilt_psp.elf', depend_files: [psp_guest_headers, 'game.h'],
                                 command: [psp_guest_command, overrun_gcc_flags, '-DREBUILT=1'])
endif

arm_gcc = find_program('arm-none-eabi-gcc', required: false)
arm_objcopy = find_program('arm-none-eabi-objcopy', required: false)
if arm_gcc.found() and arm_objcopy.found()
  linked = custom_target('overrun_gba.elf', input: ['gba.ld', 'gba_start.s', 'gba.c', 'overrun.c'],
                         output: 'overrun_gba.elf', depend_files: 'game.h',
                         command: [arm_gcc, '-std=c11', '-O2', '-Wall', '-Wextra', '-Werror', '-mcpu=arm7tdmi',
                                   '-mthumb', '-ffreestanding', '-nostdlib', '--param=min-pagesize=0',
                                   overrun_gcc_flags, overrun_include, '-o', '@OUTPUT@', '-T', '@INPUT@'])
  overrun_games += custom_target('overrun_gba.gba', input: linked, output: 'overrun_gba.gba',
                                 command: [arm_objcopy, '-O', 'binary', '@INPUT@', '@OUTPUT@'])
endif
