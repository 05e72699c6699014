# config.h stands in for all of these.
foreach name : ['ar.h', 'byteswap.h', 'endian.h', 'error.h', 'libintl.h']
  configure_file(output: name, configuration: {})
endforeach
subdir('sys')
