benches += {'nes': {'sources': files('bench_nes.c')}}
