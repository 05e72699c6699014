toy_cores = []
foreach name, flags : {'toy': [], 'buggy_toy': ['-DTOY_BUG_FRAME=1500']}
  toy_cores += shared_module(name + '_libretro', 'toy_core.c', core_defaults, name_prefix: '', c_args: flags,
                             include_directories: includes, build_by_default: false)
endforeach

suites += {'replay': {'sources': files('test_game_hash.c', 'test_games.c', 'test_hunting.c', 'test_losses.c', 'test_movies.c',
                                       'test_replay.c', 'test_repro.c', 'test_running_hash.c', 'test_savestates.c', 'test_survival.c',
                                       'test_leave_out.c', 'toy.c', 'zip_file.c'),
                      'depends': toy_cores}}
