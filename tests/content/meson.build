stage_cores = []
foreach name, flags : {'stage': [], 'arcade': ['-DREADS_ZIP']}
  stage_cores += shared_module(name + '_libretro', 'stage_core.c', core_defaults, name_prefix: '', c_args: flags,
                               include_directories: includes, build_by_default: false)
endforeach

suites += {'content': {'sources': files('stage.c', 'test_pads.c', 'test_archives.c', 'test_discs.c', 'test_fm2.c', 'test_video.c',
                                        '../replay/zip_file.c'),
                       'depends': [stage_cores, test_roms]}}
