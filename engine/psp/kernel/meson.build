# Objects are looked up in this order, so the busiest kinds come first.
kernel_libraries = [
  'threads', 'timers', 'waits', 'guest_calls', 'callbacks', 'syscalls', 'thread_control', 'thread_status',
  'partitions', 'clock', 'system', 'copies', 'semaphores', 'event_flags',
]
psp_libraries += kernel_libraries
foreach name : kernel_libraries + ['objects', 'scheduler']
  library_sources += files(name + '.c')
endforeach
