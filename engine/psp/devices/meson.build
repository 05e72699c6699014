machine_sources += files(
  'connections.c', 'controller.c', 'display.c', 'ge.c', 'ge_memory.c', 'ge_queue.c', 'interrupts.c', 'power.c',
  'sfo.c', 'utility.c',
  'dialogs/dialogs.c', 'dialogs/keyboard.c', 'dialogs/panel.c',
  'dialogs/save_folder.c', 'dialogs/save_reports.c', 'dialogs/savedata.c',
  'disc/catalog.c', 'disc/disc.c', 'disc/drive.c', 'disc/image.c',
  'fonts/glyphs.c', 'fonts/handles.c', 'fonts/pgf.c', 'fonts/stand_in.c', 'fonts/strokes.c', 'fonts/styles.c',
  'media/atrac.c', 'media/codec.c', 'media/jpeg.c', 'media/mp3.c', 'media/mp3_frames.c',
  'media/mpeg.c', 'media/player.c', 'media/track.c',
  'sound/channels.c', 'sound/mixer.c', 'sound/resampler.c', 'sound/synthesizer.c', 'sound/voice.c')

# Left to itself, configuring downloads nothing: the decoder is used if tools/quickstart has fetched it.
is_fetched = import('fs').exists(meson.project_source_root() / 'subprojects/dr_mp3/meson.build')
if get_option('mp3').enabled() or (get_option('mp3').auto() and is_fetched)
  mp3_decoder = static_library('mp3_decoder', 'media/mp3_decoder.c', include_directories: includes,
                               dependencies: subproject('dr_mp3').get_variable('dr_mp3_dep'))
  machine_dependencies += declare_dependency(link_with: mp3_decoder)
else
  machine_sources += files('media/no_mp3_decoder.c')
endif
