benches += {'m6502': {'sources': files('bench_m6502.c')}}
