wrapper_folder = get_option('prefix') / get_option('libdir') / 'retrace'
wrapper_setup = static_library('wrapper_setup', 'setup.c', dependencies: internal_headers,
                               c_args: '-DRTR_WRAPPER_FOLDER="@0@"'.format(wrapper_folder))
wrapper_sources = files('entry.c', 'files.c', 'sitting.c', 'watch.c')
wrapper_exports = meson.current_source_dir() / 'exports.map'
