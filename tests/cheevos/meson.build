suites += {'cheevos': {
  'sources': files('film.c', 'generate.c', 'model.c', 'peer.c', 'scenario.c', 'test_commands.c',
                   'test_corpus.c', 'test_differential.c', 'test_library.c', 'test_playtest.c', 'test_playtest_loads.c', 'test_soundness.c',
                   'test_client.c', 'test_explain.c', 'test_quirks.c',
                   'test_criterion.c', 'test_estimate.c', 'test_lint.c', 'test_unknown.c'),
  'dependencies': rcheevos,
}}
