bench_bricks = []
if ca65.found() and ld65.found()
  object = custom_target('bricks.o', input: '../../tools/demo/bricks.s', output: 'bricks.o',
                         command: [ca65, '-o', '@OUTPUT@', '@INPUT@'])
  bench_bricks += custom_target('bricks.bin', input: object, output: 'bricks.bin',
                                command: [ld65, '-t', 'none', '-S', '0x600', '-o', '@OUTPUT@', '@INPUT@'])
endif

benches += {'shrink': {'sources': files('bench_shrink.c'), 'depends': bench_bricks}}
