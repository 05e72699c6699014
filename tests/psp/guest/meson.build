# Our own PSP programs. Without the cross compiler, the tests that need them are skipped.
psp_guests = []
mips_gcc = find_program('mipsel-linux-gnu-gcc', required: false)
if not mips_gcc.found()
  subdir_done()
endif

# The Allegrex is a MIPS II. libgcc has another ABI, so guests use no doubles and no 64-bit division.
psp_guest_command = [
  mips_gcc, '-std=c11', '-O2', '-Wall', '-Wextra', '-Werror', '-mabi=eabi', '-mgp32', '-march=mips2', '-msingle-float',
  '-mno-abicalls', '-fno-pic', '-G0', '-mno-check-zero-division', '-mno-llsc', '-ffreestanding', '-nostdlib', '-static',
  '-Wa,--no-warn', '-Wl,-n,--build-id=none,--no-warn-rwx-segments', '-I' + meson.project_source_root(),
  '-o', '@OUTPUT@', '-T', '@INPUT@',
]
psp_guest_runtime = [
  files('program.ld', 'runtime.c'),
  custom_target('psp_imports.s', input: 'system.h', output: 'psp_imports.s', capture: true,
                command: [find_program('imports.sh'), '@INPUT@']),
]
psp_guest_headers = files('runtime.h', 'system.h')

foreach name : ['canvas', 'faults', 'files', 'firmware', 'game', 'hello', 'homebrew', 'installed', 'keyboard', 'loop',
                'music', 'noisy', 'objects', 'rough', 'saver', 'square', 'threads', 'time']
  psp_guests += custom_target('psp_' + name, input: [psp_guest_runtime, name + '.c'], output: name + '.elf',
                              depend_files: psp_guest_headers, command: psp_guest_command)
endforeach
# Linked at 0 with its relocations kept, as the SDK does on the way to a PRX.
psp_guests += custom_target('psp_movable', input: [psp_guest_runtime, 'hello.c'], output: 'movable.elf',
                            depend_files: psp_guest_headers, command: [psp_guest_command, '-Wl,-q,-Ttext=0'])
