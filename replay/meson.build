machine_sources += files('audit.c', 'bisect.c', 'check.c', 'content.c', 'cut.c', 'cut_checks.c', 'hidden_path.c',
                         'lead_in.c', 'leave_out.c', 'pictures.c', 'record.c', 'regions.c', 'replay.c',
                         'replay_frames.c', 'replay_seek.c', 'rerecord.c', 'session.c', 'session_frames.c', 'setup.c',
                         'snapshot.c', 'strip.c', 'waypoints.c', 'worker.c')
machine_sources += files('movies/archive.c', 'movies/bk2.c', 'movies/bsv.c', 'movies/content_hash.c',
                         'movies/bk2_settings.c', 'movies/fit.c', 'movies/fm2.c', 'movies/movie.c')
# libzip would load OpenSSL, which takes longer than many commands do.
machine_dependencies += dependency('minizip', include_type: 'system')
machine_sources += files('movies/fm2_export.c')
subdir('archives')
subdir('comparison')
subdir('video')
subdir('debug/assembly')
subdir('debug/gdb')
subdir('debug/report')
subdir('debug/timeline')
machine_sources += files('debug/bus_log.c', 'debug/instructions.c')
machine_sources += files('starts/retroarch.c', 'starts/save_file.c', 'starts/state_file.c', 'starts/state_makers.c')
machine_sources += files('game_hash/disc.c', 'game_hash/discs.c', 'game_hash/files.c', 'game_hash/game_hash.c')
machine_sources += files('debug/bus_calls.c', 'debug/calls.c', 'debug/parting.c', 'debug/probe.c', 'debug/unwind.c',
                         'debug/source.c', 'debug/watch.c', 'debug/write_question.c', 'debug/writers.c')
machine_sources += files('debug/listed_names.c', 'symbols.c')
machine_sources += files('shrink/plan.c', 'shrink/search.c', 'shrink/stage.c')
machine_sources += files('debug/fault.c', 'debug/steps.c')
