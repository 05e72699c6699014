project('libmicrohttpd', 'c', version: '0.9.75', default_options: ['warning_level=0', 'werror=false'])
add_project_arguments('-D_GNU_SOURCE', '-Werror=implicit-function-declaration', language: 'c')
install_data('COPYING', rename: 'libmicrohttpd.txt', install_dir: get_option('datadir') / 'licenses/retrace')

cc = meson.get_compiler('c')
has = ['ASSERT', 'CALLOC', 'ERRNO_H', 'FCNTL_H', 'GETSOCKNAME', 'INET6', 'INTTYPES_H', 'LIMITS_H', 'MESSAGES', 'POLL',
       'SEARCH_H', 'SNPRINTF',
       'STDBOOL_H', 'STDDEF_H', 'STDINT_H', 'STDIO_H', 'STDLIB_H', 'STRING_H', 'SYS_STAT_H', 'SYS_TIME_H',
       'SYS_TYPES_H', 'TIME_H', 'UNISTD_H', '__FUNC__']
config = configuration_data({'_MHD_ITC_SOCKETPAIR': 1, 'MHD_USE_GETSOCKNAME': 1, 'INLINE_FUNC': 1,
                             '_MHD_static_inline': 'static inline', '_MHD_NORETURN': '_Noreturn', 'NDEBUG': 1})
if host_machine.system() == 'windows'
  has += ['WINSOCK2_H', 'WS2TCPIP_H', 'WINDOWS_H', 'W32_GMTIME_S', '__LSEEKI64']
  config.merge_from(configuration_data({'WINDOWS': 1, 'MINGW': 1, 'MHD_USE_W32_THREADS': 1}))
  system = cc.find_library('ws2_32')
else
  has += ['ARPA_INET_H', 'CLOCK_GETTIME', 'GMTIME_R', 'NETINET_IN_H', 'NETINET_TCP_H', 'POLL_H', 'PREAD', 'PTHREAD_H',
          'PTHREAD_SIGMASK', 'SIGNAL_H', 'SYS_MMAN_H', 'SYS_SELECT_H', 'SYS_SOCKET_H']
  config.set('MHD_USE_POSIX_THREADS', 1)
  system = dependency('threads')
endif
foreach name : has
  config.set('HAVE_' + name, 1)
endforeach
foreach type : ['size_t', 'uint64_t', 'unsigned int', 'unsigned long long']
  config.set('SIZEOF_' + type.underscorify().to_upper(), cc.sizeof(type, prefix: '#include <inttypes.h>\n#include <stddef.h>'))
endforeach
config.set('SIZEOF_STRUCT_TIMEVAL_TV_SEC', cc.sizeof('long'))
config.set_quoted('PACKAGE_VERSION', meson.project_version())
configure_file(output: 'MHD_config.h', configuration: config)

sources = []
foreach name : ['connection', 'daemon', 'internal', 'memorypool', 'mhd_compat', 'mhd_itc', 'mhd_mono_clock', 'mhd_send',
                'mhd_sockets', 'mhd_str', 'mhd_threads', 'reason_phrase', 'response', 'sysfdsetsize']
  sources += 'src/microhttpd' / name + '.c'
endforeach
library = static_library('microhttpd', sources, c_args: '-DBUILDING_MHD_LIB', include_directories: 'src/include',
                         dependencies: system)
meson.override_dependency('libmicrohttpd', declare_dependency(link_with: library, include_directories: 'src/include'))
