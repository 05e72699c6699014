library_sources += files(
  'base64.c', 'cleaner.c', 'clock.c', 'code_memory.c', 'crash.c', 'environment.c', 'errors.c', 'files.c', 'folders.c', 'launch.c',
  'libc.c', 'library.c', 'locale.c', 'parent.c', 'paths.c', 'process.c', 'program.c', 'renaming.c', 'shared_file.c', 'shell.c',
  'sockets.c', 'streams.c', 'threads.c',
)
foreach name : ['bcrypt', 'crypt32', 'ws2_32']
  library_dependencies += cc.find_library(name)
endforeach

# What belongs to our programs, and stays out of the library. They get as much stack as on Linux.
pinned_time_sources = files('pinned_time.c')
pinned_time_sources += import('windows').compile_resources('program.rc', depend_files: 'program.manifest')
pinned_time_link_args = ['-Wl,--stack,8388608']
