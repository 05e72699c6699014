library_sources += files('child.c', 'cleaner.c', 'core_random.c', 'paths.c', 'temporary.c', 'unsaved.c', 'worker.c')
# Each system fills the same headers from a folder of its own.
subdir(host_machine.system() == 'windows' ? 'windows' : 'posix')
pinned_time_sources += files('pinned_clock.c')
