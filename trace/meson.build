includes += include_directories('include')

zstd = dependency('libzstd')
xxhash = dependency('libxxhash')
# A wrap says this itself.
if xxhash.type_name() != 'internal' and cc.has_function('XXH3_64bits_dispatch', dependencies: xxhash,
                                                       prefix: '#include <xxh_x86dispatch.h>')
  add_project_arguments('-DRTR_HAVE_XXH_DISPATCH', language: 'c')
endif
library_dependencies += [zstd, xxhash, dependency('msgpack', 'msgpack-c'), dependency('lmdb'), dependency('libpng'),
                         dependency('jansson'), dependency('libmd')]

subdir('base')
subdir('model')
subdir('codec')
subdir('file')
subdir('store')
subdir('write')
subdir('read')
subdir('symbols')
subdir('query')
subdir('compare')
subdir('formats')
