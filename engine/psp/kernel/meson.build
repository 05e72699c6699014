# Objects are looked up in this order, so the busiest kinds come first.
kernel_libraries = [
  'threads', 'timers', 'waits', 'guest_calls', 'callbacks', 'syscalls', 'thread_control', 'thread_status',
  'partitions', 'clock', 'system', 'copies', 'semaphores', 'event_flags', 'mutexes', 'light_mutexes', 'mailboxes',
  'pipes', 'fixed_pools', 'variable_pools', 'tls_pools', 'alarms', 'virtual_timers', 'rtc', 'date_text',
  'digests', 'random_numbers',
]
psp_libraries += kernel_libraries
foreach name : kernel_libraries + ['objects', 'pools', 'scheduler']
  machine_sources += files(name + '.c')
endforeach
