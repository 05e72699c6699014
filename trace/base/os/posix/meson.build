library_sources += files(
  'base64.c', 'cleaner.c', 'clock.c', 'code_memory.c', 'crash.c', 'environment.c', 'errors.c', 'files.c', 'library.c', 'locale.c', 'parent.c',
  'process.c', 'program.c', 'shared_file.c', 'shell.c', 'sockets.c', 'streams.c', 'threads.c',
)
is_darwin = host_machine.system() == 'darwin'
library_sources += is_darwin ? files('darwin.c', 'mach_o.c') : files('linux.c', 'elf.c')
library_dependencies += [dependency('threads'), dependency('dl'), cc.find_library('resolv')]
multiarch = run_command(cc.cmd_array(), '-print-multiarch', check: false).stdout().strip()
add_project_arguments(is_darwin ? '-D_DARWIN_C_SOURCE' : [], '-DRTR_MULTIARCH="@0@"'.format(multiarch), language: 'c')

# These stand in for libc's functions, so they belong to our programs and stay out of the library.
pinned_time_sources = files('pinned_time.c')
pinned_time_link_args = []
foreach name : is_darwin ? [] : ['time', 'gettimeofday', 'localtime', 'localtime_r', 'mktime']
  pinned_time_link_args += '-Wl,--export-dynamic-symbol=' + name
endforeach
