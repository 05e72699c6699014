/* The peer of a trace: every frame's RAM, end to end, under zstd with its long window. */
#ifndef RTR_BENCH_TRACES_RAM_DUMP_H
#define RTR_BENCH_TRACES_RAM_DUMP_H

#include <retrace/trace.h>

void write_ram_dump(rtr_trace *trace, rtr_column ram, int level, const char *path);
/* Decompresses both as far as the first frame that differs, and gives it, or UINT64_MAX. */
uint64_t compare_ram_dumps(const char *a, const char *b, size_t frame_size);

#endif
