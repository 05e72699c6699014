machine_sources += files('assemble.c', 'batch/avx2.c', 'batch/portable.c', 'draw.c', 'engine.c', 'fragment.c',
                         'lighting.c', 'list.c', 'memory.c', 'patch.c', 'queue.c', 'raster.c',
                         'shader.c', 'state.c', 'submit.c', 'texture.c', 'texture_cache.c', 'texture_decode.c',
                         'transform.c', 'vertex.c')
