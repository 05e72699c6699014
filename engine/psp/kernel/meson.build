machine_sources += files(
  'alarms.c', 'callbacks.c', 'clock.c', 'copies.c', 'custom_firmware.c', 'date_text.c', 'digests.c', 'event_flags.c',
  'fixed_pools.c', 'guest_calls.c', 'light_mutexes.c', 'mailboxes.c', 'mutexes.c', 'numbered_calls.c', 'objects.c',
  'partitions.c', 'pipes.c', 'pools.c', 'random_numbers.c', 'rtc.c', 'run.c', 'scheduler.c', 'semaphores.c',
  'syscalls.c', 'system.c', 'thread_control.c', 'thread_status.c', 'threads.c', 'timers.c', 'tls_pools.c',
  'variable_pools.c', 'virtual_timers.c', 'waits.c')
