#ifndef RTR_BENCH_CHEEVOS_TABLE_H
#define RTR_BENCH_CHEEVOS_TABLE_H

#include <stdint.h>

/* Of the output of `cheevos --tsv achievements`, to hold against the peer's. */
uint64_t bench_sum_trigger_frames(const char *table_path);

#endif
