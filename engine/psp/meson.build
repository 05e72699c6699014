# Each folder adds NAME here, and defines `const psp_library psp_NAME_library`.
psp_libraries = []

subdir('gpu')
subdir('devices')
