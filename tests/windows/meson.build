# What ./run needs, besides the release: `ninja test-programs`.
as_ucrt = {'c_args': ['-D_UCRT', '-D__MSVCRT_VERSION__=0xe00'],
           'link_args': ['-nodefaultlibs', '-lmingw32', '-lgcc', '-lmingwex', '-lucrt', '-lkernel32']}
alias_target('test-programs',
  shared_module('toy_libretro', 'toy_core.c', name_prefix: '', include_directories: includes, build_by_default: false),
  shared_module('toy_ucrt_libretro', 'toy_core.c', name_prefix: '', include_directories: includes, kwargs: as_ucrt,
                build_by_default: false),
  executable('frontend', 'frontend.c', include_directories: includes, build_by_default: false),
  executable('layer', 'layer.c', dependencies: internal, build_by_default: false),
)
