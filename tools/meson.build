subdir('cli')
subdir('node')
