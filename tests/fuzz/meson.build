fuzz_targets = static_library('fuzz_targets', 'assertions.c', 'files.c', 'frontends.c', 'machines.c', 'nes.c', 'packets.c', 'patterns.c', 'queries.c', 'starts.c', 'symbols.c', 'texts.c', 'traces.c',
                              '../replay/zip_file.c', build_by_default: false,
                              c_args: ['-DSOURCE_FOLDER="@0@"'.format(meson.project_source_root()),
                                       '-DCART_CORE="@0@"'.format(cart_core.full_path())],
                              dependencies: internal_headers, link_with: [libtools, wrapper_setup])
write_seeds = executable('write_seeds', 'write_seeds.c', '../psp/cso.c', link_with: fuzz_targets,
                         dependencies: internal, build_by_default: false)
suites += {'fuzz': {'sources': files('test_targets.c'), 'dependencies': declare_dependency(link_with: fuzz_targets),
                    'depends': [write_seeds, cart_core]}}

fuzzers = [write_seeds, psp_guests, cart_core]
foreach name : ['archives', 'traces', 'recordings', 'logs', 'packets', 'patterns', 'queries', 'sets', 'notes', 'assertions', 'scripts', 'movies', 'starts', 'savestates', 'executables',
                'packed_relocations', 'mp3', 'cartridges', 'nes_states', 'discs', 'answers', 'ps1_printf', 'headers', 'symbols', 'tracks', 'settings']
  # Declared in every build, so that clang-tidy knows how to read them.
  fuzzers += executable('fuzz_' + name, 'main.c', c_args: '-DFUZZ_TARGET=fuzz_' + name, link_with: fuzz_targets,
                        link_args: '-fsanitize=fuzzer', dependencies: internal, build_by_default: false)
endforeach
alias_target('fuzzers', fuzzers)
