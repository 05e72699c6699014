# A Node that is not the distribution's keeps its headers beside itself.
node = find_program('node', required: get_option('node'))
node_headers = []
if node.found()
  node_include = run_command(node, '-p', 'path.resolve(process.execPath, "../../include/node")', check: true)
  node_headers = ['-isystem', node_include.stdout().strip()]
endif

if node.found() and cc.has_header('node_api.h', args: node_headers, required: get_option('node'))
  package_folder = get_option('libdir') / 'retrace' / 'node'
  node_imports = []
  if is_windows
    node_imports = custom_target(input: 'addon/node.def', output: 'libnode.a',
                                 command: [find_program('dlltool'), '--input-def', '@INPUT@', '--output-lib', '@OUTPUT@'])
  endif
  # Node's macro for the entry point declares no prototype.
  shared_module('retrace', 'addon/addon.c', 'addon/runs.c', 'addon/set_runs.c', 'addon/traces.c',
                'addon/triggers.c',
                name_prefix: '', name_suffix: 'node', c_args: [node_headers, '-Wno-missing-prototypes'],
                gnu_symbol_visibility: 'hidden',
                link_with: [libretrace.get_static_lib(), node_imports], include_directories: includes,
                dependencies: library_dependencies,
                install: true, install_dir: package_folder)
  install_data('package.json', 'index.js', 'index.d.ts', 'testing.js', 'testing.d.ts', install_dir: package_folder)
  install_data('cli.js', 'retrace.js', install_dir: package_folder, install_mode: 'rwxr-xr-x')
  install_subdir('src', install_dir: package_folder)
endif
