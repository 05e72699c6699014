includes += include_directories('include')
install_headers('include/retrace/error.h', 'include/retrace/trace.h', 'include/retrace/writer.h', subdir: 'retrace')

zstd = dependency('libzstd')
xxhash = dependency('libxxhash')
library_dependencies += [zstd, xxhash, dependency('msgpack', 'msgpack-c'), dependency('lmdb'), dependency('libpng'),
                         dependency('jansson'), dependency('libmd'), dependency('threads')]

library_sources += files(
  'base/buffer.c', 'base/error.c', 'base/file.c', 'base/hash.c', 'base/pack.c', 'base/picture.c', 'base/text.c',
)

subdir('bus')
subdir('formats')
