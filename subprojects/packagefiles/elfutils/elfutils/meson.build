configure_file(input: '../libdw/libdw.h', output: 'libdw.h', copy: true)
