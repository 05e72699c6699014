subdir('diagnose')
