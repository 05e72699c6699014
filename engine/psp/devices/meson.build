library_sources += files(
  'controller.c', 'display.c', 'ge.c', 'ge_queue.c', 'interrupts.c', 'modules.c', 'power.c', 'sfo.c', 'utility.c',
  'dialogs/dialogs.c', 'dialogs/save_folder.c', 'dialogs/save_reports.c', 'dialogs/savedata.c',
  'disc/catalog.c', 'disc/disc.c', 'disc/drive.c', 'disc/image.c',
  'media/jpeg.c', 'media/mp3.c', 'media/mpeg.c', 'media/player.c', 'media/atrac.c', 'media/track.c',
  'sound/channels.c', 'sound/mixer.c', 'sound/resampler.c', 'sound/synthesizer.c', 'sound/voice.c')
library_dependencies += [dependency('libiso9660', include_type: 'system'), dependency('zlib')]

# The mixer comes after the channels, since it closes the frame's sound.
psp_libraries += ['display', 'interrupts', 'controller', 'ge', 'power', 'modules', 'utility', 'dialogs', 'disc', 'drive',
                  'channels', 'resampler', 'mixer', 'synthesizer', 'jpeg', 'mp3', 'mpeg', 'player', 'atrac']
