# Another system fills the same headers from a folder of its own.
library_sources += files(
  'posix/base64.c', 'posix/child.c', 'posix/cleaner.c', 'posix/clock.c', 'posix/crash.c', 'posix/files.c',
  'posix/library.c', 'posix/patterns.c', 'posix/program.c', 'posix/shared_file.c', 'posix/sockets.c',
  'posix/streams.c', 'posix/temporary.c', 'posix/threads.c', 'posix/worker.c',
)
library_sources += files('posix/locale.c')
library_dependencies += [dependency('threads'), dependency('dl'), cc.find_library('resolv')]

# These stand in for libc's functions, so they belong to our programs and stay out of the library.
pinned_time_sources = files('posix/pinned_time.c')
pinned_time_link_args = []
foreach name : ['time', 'gettimeofday', 'localtime', 'localtime_r', 'mktime']
  pinned_time_link_args += '-Wl,--export-dynamic-symbol=' + name
endforeach
