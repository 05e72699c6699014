# Our own PS1 boot ROMs and programs. Without the cross compiler, the tests that need them are skipped.
ps1_guests = []
mips_gcc = find_program('mipsel-linux-gnu-gcc', required: false)
mips_objcopy = find_program('mipsel-linux-gnu-objcopy', required: false)
if not mips_gcc.found() or not mips_objcopy.found()
  subdir_done()
endif

# -nostdlib leaves out libgcc too, so these links prove that the parser and scheduler need nothing else.
ps1_flags = ['-std=c11', '-Os', '-Wall', '-Wextra', '-Wconversion', '-Wno-sign-conversion', '-Werror', '-march=r3000',
             '-mfp32', '-msoft-float', '-mno-abicalls', '-fno-pic', '-G0', '-ffreestanding', '-nostdlib', '-static',
             '-Wl,--build-id=none,--no-warn-rwx-segments', '-I' + meson.project_source_root()]
menu_sources = [files('exe.ld', 'menu.c', 'screen.c', 'script.S'), freestanding_pad_sources]
ps1_includes = files('hardware.h', 'kernel.h', 'menu.h', 'screen.h', 'talker.h', 'walk.pad', '../../../engine/input.h',
                     '../../../engine/pad/merge.h', '../../../engine/pad/route.h', '../../../engine/pad/syntax.h')

# Each list of sources begins with its linker script.
foreach name, guest : {
  'scph5501.bin': {'sources': files('rom.ld', 'reset.S', 'boot.c')},
  'kernel.bin': {'sources': files('rom.ld', 'kernel_entry.S', 'kernel_call.S', 'kernel.c', 'boot.c')},
  'talker.exe': {'sources': files('exe.ld', 'talker.c', 'kernel_call.S', 'screen.c')},
  'menu.exe': {'sources': menu_sources},
  'menu_moved.exe': {'sources': menu_sources, 'flags': '-DMOVED_ROW'},
  'menu_scripted.exe': {'sources': menu_sources, 'flags': '-DSCRIPT="@0@/walk.pad"'.format(meson.current_source_dir())},
}
  linked = custom_target(name + '.elf', input: guest['sources'], output: name + '.elf', depend_files: ps1_includes,
                         command: [mips_gcc, ps1_flags, guest.get('flags', []), '-o', '@OUTPUT@', '-T', '@INPUT@'])
  ps1_guests += custom_target(name, input: linked, output: name,
                              command: [mips_objcopy, '-O', 'binary', '@INPUT@', '@OUTPUT@'])
endforeach
