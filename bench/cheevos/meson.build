if rcheevos.found()
  benches += {'cheevos': {'sources': files('bench_cheevos.c', 'table.c'), 'dependencies': rcheevos}}
  benches += {'pointers': {'sources': files('bench_pointers.c', 'table.c'), 'dependencies': rcheevos}}
endif
