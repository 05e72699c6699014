includes += include_directories('include')

zstd = dependency('libzstd')
xxhash = dependency('libxxhash')
if cc.has_function('XXH3_64bits_dispatch', dependencies: xxhash) and cc.has_header('xxh_x86dispatch.h')
  add_project_arguments('-DRTR_HAVE_XXH_DISPATCH', language: 'c')
endif
library_dependencies += [zstd, xxhash, dependency('msgpack', 'msgpack-c'), dependency('lmdb'), dependency('libpng'),
                         dependency('jansson'), dependency('libmd'), dependency('threads')]

library_sources += files(
  'base/buffer.c', 'base/error.c', 'base/file.c', 'base/hash.c', 'base/json.c', 'base/pack.c', 'base/picture.c',
  'base/text.c', 'base/words.c',
  'check.c', 'chunk.c', 'cursor.c', 'event_codec.c', 'header.c', 'header_codec.c', 'memory_codec.c', 'read_events.c',
  'read_memory.c', 'read_signals.c', 'rtr_file.c', 'series.c', 'signal_codec.c', 'trace.c',
  'copy.c', 'diff.c', 'diff_memory.c', 'diff_streams.c', 'playhead.c', 'salvage.c', 'verifier.c',
  'store/entry.c', 'store/part.c', 'store/reading.c', 'store/recorder.c', 'store/store.c', 'store/tables.c',
  'write/hash_set.c', 'write/memory_sink.c', 'write/packer.c', 'write/scan.c', 'write/writer.c',
)

subdir('bus')
subdir('formats')
