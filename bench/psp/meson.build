benches += {
  'psp_speed': {'sources': files('speed.c', '../../tests/psp/guest/loop.c'), 'depends': get_variable('psp_guests', [])},
  'psp_games': {'sources': files('games.c')},
  'psp_demos': {'sources': files('demos.c'), 'dependencies': dependency('jansson', include_type: 'system')},
}
