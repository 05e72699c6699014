wrapper_folder = get_option('libdir') / 'retrace'
# The way there from the program, so that an installation can be moved.
way_to_wrapper = wrapper_folder
foreach part : get_option('bindir').split('/')
  way_to_wrapper = '..' / way_to_wrapper
endforeach
wrapper_setup = static_library('wrapper_setup', 'setup.c', dependencies: internal_headers,
                               c_args: '-DRTR_WRAPPER_FOLDER="@0@"'.format(way_to_wrapper))
wrapper_sources = files('entry.c', 'files.c', 'sitting.c', 'watch.c')
# A DLL exports just what libretro.h marks.
wrapper_link_args = []
if host_machine.system() == 'darwin'
  wrapper_link_args = ['-Wl,-exported_symbol,_retro_*']
elif host_machine.system() != 'windows'
  wrapper_link_args = ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map']
endif
