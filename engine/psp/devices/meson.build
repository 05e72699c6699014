machine_sources += files(
  'controller.c', 'display.c', 'ge.c', 'ge_queue.c', 'interrupts.c', 'power.c', 'sfo.c', 'utility.c',
  'dialogs/dialogs.c', 'dialogs/save_folder.c', 'dialogs/save_reports.c', 'dialogs/savedata.c',
  'disc/catalog.c', 'disc/disc.c', 'disc/drive.c', 'disc/image.c',
  'fonts/glyphs.c', 'fonts/handles.c', 'fonts/pgf.c', 'fonts/styles.c',
  'media/atrac.c', 'media/jpeg.c', 'media/mp3.c', 'media/mpeg.c', 'media/player.c', 'media/track.c',
  'sound/channels.c', 'sound/mixer.c', 'sound/resampler.c', 'sound/synthesizer.c', 'sound/voice.c')
