subdir('guest')
