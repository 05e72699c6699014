# libFuzzer keeps writing to the counters of an instrumented library after it is closed.
cart_core = shared_module('cart_libretro', 'cart_core.c', core_defaults, name_prefix: '', include_directories: includes,
                          c_args: '-fno-sanitize=all', build_by_default: false)

suites += {'retroarch': {'sources': files('frontend.c', 'test_cores.c', 'test_wrapper.c'), 'depends': [cart_core, test_roms]}}
