subdir('cli')
subdir('node')
subdir('player')
