/* SingleStepTests cases: reading their files, and judging a CPU by them. Ours is judged by the trace that it emits. */
#ifndef RTR_TOOLS_CHECKS_SINGLESTEP_CASES_H
#define RTR_TOOLS_CHECKS_SINGLESTEP_CASES_H

#include "engine/m6502/cpu.h"
#include "trace/base/words.h"

#include <retrace/writer.h>

enum { STEP_OPCODES = 256, STEP_MOST_ITEMS = 24, STEP_NAME_SIZE = 32 };

/* Bytes of memory have the form of read cycles. */
typedef struct step_list {
    rtr_bus_cycle items[STEP_MOST_ITEMS];
    size_t count;
} step_list;

typedef struct step_outcome {
    rtr_m6502_registers registers;
    step_list memory;
    step_list cycles;   /* not marked as fetches */
    size_t cycle_count; /* a harness may give more than the list holds, or only their number */
} step_outcome;

/* Marks a byte of memory that the case ends with, and that a harness did not report. */
#define STEP_UNREPORTED RTR_BUS_FETCH

typedef struct step_case {
    char name[STEP_NAME_SIZE];
    size_t number; /* in its file, from 1 */
    rtr_m6502_registers registers;
    step_list memory;
    step_outcome expected;
    step_outcome actual; /* its memory has the addresses of the expected, in their order */
    step_list strays;    /* other bytes that a harness has changed */
} step_case;

typedef RTR_ARRAY(step_case) step_cases;

typedef struct step_cpu {
    bool lacks_decimal;  /* ours, as the 2A03 */
    const char *harness; /* a shell command that stands for another CPU, or NULL */
    unsigned seconds;    /* that it has for each case */
    bool counts_cycles;  /* only their number is compared */
} step_cpu;

/* Replaces the cases with those of a JSON file, which is compressed if its name ends in .zst. There may be none. */
bool step_read_cases(const char *path, step_cases *cases, rtr_error *error);
uint8_t step_opcode(const step_case *item);
uint8_t step_initial_byte(const step_case *item, uint16_t address);

/* Runs the cases into a trace, and fills in each `actual` by reading that back. */
bool step_run_cases(const step_cpu *cpu, step_case *cases, size_t count, rtr_error *error);
bool step_passed(const step_cpu *cpu, const step_case *item);
/* Frame 0 has the initial memory, and frame 1 the instruction. It finishes the writer, or abandons it. */
bool step_record_case(const step_cpu *cpu, const step_case *item, rtr_writer *writer, rtr_error *error);

typedef struct step_suite {
    step_cpu cpu;
    char *const *paths; /* files of cases, or folders of them */
    size_t path_count;
    const bool *opcodes; /* which of the 256 to run; NULL runs all */
    size_t most_kept;    /* of each file's failures, after its first */
    unsigned jobs;
} step_suite;

typedef struct step_file {
    const char *path;
    bool is_empty; /* as the suite means it to be */
    size_t passed;
    size_t failed;
    bool opcodes[STEP_OPCODES]; /* that were run */
    step_cases failures;
    rtr_error error;
} step_file;

typedef struct step_results {
    rtr_words paths;
    step_file *files; /* one for each path */
    size_t passed;
    size_t failed;
} step_results;

/* Fills in zeroed results, which need freeing even after a failure. */
bool step_run_suite(const step_suite *suite, step_results *results, rtr_error *error);
void step_results_free(step_results *results);

#endif
