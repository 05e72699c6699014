sdl = dependency('sdl2', version: '>=2.0.14', required: get_option('player'), include_type: 'system')
player_controls = files('controls.c')
player_sources = [player_controls, files('growth.c', 'kept.c', 'main.c', 'play.c', 'player.c', 'screen.c', 'sound.c', 'watch.c')]
