benches += {
  'games': {'sources': files('games.c', 'ram_dump.c')},
  'hours': {'sources': files('hours.c', 'ram_dump.c')},
  'kills': {'sources': files('kills.c')},
  'overhead': {'sources': files('overhead.c')},
  'reads': {'sources': files('reads.c')},
  'sizes': {'sources': files('sizes.c')},
  'wrapper': {'sources': files('wrapper.c')},
}
