suites += {'cheevos': {
  'sources': files('film.c', 'generate.c', 'model.c', 'peer.c', 'test_differential.c'),
  'dependencies': rcheevos,
}}
