install_data('completion.bash', rename: 'retrace', install_dir: get_option('datadir') / 'bash-completion/completions')
if meson.can_run_host_binaries()
  custom_target('retrace.1', output: 'retrace.1', command: [find_program('write-page'), retrace], capture: true,
                install: true, install_dir: get_option('mandir') / 'man1')
endif
