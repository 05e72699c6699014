wrapper_folder = get_option('prefix') / get_option('libdir') / 'retrace'
wrapper_setup = static_library('wrapper_setup', 'setup.c', dependencies: internal_headers,
                               c_args: '-DRTR_WRAPPER_FOLDER="@0@"'.format(wrapper_folder))
wrapper_sources = files('entry.c', 'files.c', 'sitting.c', 'watch.c')
# A DLL exports just what libretro.h marks.
wrapper_link_args = []
if host_machine.system() == 'darwin'
  wrapper_link_args = ['-Wl,-exported_symbol,_retro_*']
elif host_machine.system() != 'windows'
  wrapper_link_args = ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map']
endif
