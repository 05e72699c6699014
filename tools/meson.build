subdir('cli')
subdir('node')
subdir('player')
subdir('viewer')
