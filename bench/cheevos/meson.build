if rcheevos.found()
  benches += {'cheevos': {'sources': files('bench_cheevos.c'), 'dependencies': rcheevos}}
endif
