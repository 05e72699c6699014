suites += {'checks': {
  'sources': files('../cheevos/scenario.c', 'test_assertions.c', 'test_conditions.c', 'test_coverage.c', 'test_endings.c', 'test_idle_lines.c', 'test_rebuilds.c', 'test_shrink.c', 'test_unknown.c'),
  'dependencies': cli,
}}
