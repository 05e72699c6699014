libretro_header = include_directories(get_option('libretro_include'), is_system: true)
cc.has_header('libretro.h', include_directories: libretro_header, required: true)
includes += libretro_header

machine_sources += files('callbacks.c', 'core.c', 'host.c', 'memory.c', 'options.c', 'settings.c', 'states.c')
machine_sources += files('quirks.c', 'genesis_plus.c', 'mgba.c')
machine_sources += files('psx.c', 'psx_content.c', 'psx_disc.c', 'psx_memory.c')
machine_sources += files('choice.c', 'drive.c', 'pads.c')
machine_sources += files('battery.c', 'poke.c', 'psx_state.c')
machine_sources += files('frontend.c', 'link.c', 'live_settings.c')
machine_sources += files('psx_copies.c', 'psx_kernel.c', 'psx_load.c', 'psx_note.c', 'psx_openbios.c', 'psx_printf.c',
                         'psx_rearmed.c', 'psx_tty.c')
subdir('mgba_debug')
