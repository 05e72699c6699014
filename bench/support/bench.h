/* What the benchmark programs share. Returned strings last until the program ends. */
#ifndef RTR_BENCH_SUPPORT_BENCH_H
#define RTR_BENCH_SUPPORT_BENCH_H

#include "trace/base/error.h"

/* Pass &bench_error to a call, and its result to bench_require, which ends the program on failure. */
extern rtr_error bench_error;
void bench_require(bool ok);

double bench_now(void);
/* Of this thread alone, so other work on the machine disturbs it less. */
double bench_thread_time(void);
/* Sorts the samples. */
double bench_median(double *samples, size_t count);

RTR_PRINTF(1) const char *bench_format(const char *format, ...);
const char *bench_build_path(const char *relative);
/* In a folder that is removed at exit. */
const char *bench_scratch_path(const char *name);
/* Under ../shared/corpus or $RETRACE_CORPORA. They say what is missing and give NULL when it is absent. */
const char *bench_shared_path(const char *relative);
const char *bench_corpora_path(const char *relative);
uint64_t bench_file_size(const char *path);

typedef struct bench_run {
    int status;
    double seconds;
    double cpu_seconds;
    long peak_kib;
} bench_run;

/* Where standard error goes, since cores and commands chatter. bench_expect shows it for a run that went wrong. */
const char *bench_messages_path(void);
/* Runs a program with its standard output sent to a file, or dropped for NULL. The list ends with NULL. */
bench_run bench_program(const char *output, const char *const *arguments);
/* Ends this program unless the run ended with the status. */
bench_run bench_expect(int status, bench_run run);
#define bench_retrace(output, ...) \
    bench_program(output, (const char *[]){bench_build_path("retrace"), __VA_ARGS__, NULL})

#endif
