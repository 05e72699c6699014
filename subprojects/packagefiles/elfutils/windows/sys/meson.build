configure_file(output: 'mman.h', configuration: {})
