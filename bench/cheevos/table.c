#include "bench/cheevos/table.h"

#include "bench/support/bench.h"
#include "trace/base/text.h"

#include <stdlib.h>
#include <string.h>

uint64_t bench_sum_trigger_frames(const char *table_path)
{
    rtr_lines lines;
    uint64_t sum = 0;
    bench_require(rtr_lines_open(table_path, &lines, &bench_error));
    while (rtr_lines_next(&lines))
        sum += strtoull(strchr(strchr(lines.text, '\t') + 1, '\t') + 1, NULL, 10);
    bench_require(rtr_lines_close(&lines, &bench_error));
    return sum;
}
