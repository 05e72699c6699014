machine_sources += files('assemble.c', 'draw.c', 'fragment.c', 'lighting.c', 'list.c', 'memory.c', 'patch.c',
                         'raster.c', 'scan_out.c', 'shader.c', 'state.c', 'texture.c', 'transform.c', 'vertex.c')
