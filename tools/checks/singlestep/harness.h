/* Someone else's CPU, behind a command that reads a line for each case and answers with one. */
#ifndef RTR_TOOLS_CHECKS_SINGLESTEP_HARNESS_H
#define RTR_TOOLS_CHECKS_SINGLESTEP_HARNESS_H

#include "tools/checks/singlestep/cases.h"
#include "trace/base/os/child.h"

/* The zero value has not been started. It starts with its first case, and stays for the rest. */
typedef struct step_harness {
    rtr_child *child;
    rtr_buffer question;
    rtr_buffer answer;
} step_harness;

/* Fills in the case's `actual`. A harness that ends, hangs or answers nonsense is an error. */
bool step_ask_harness(step_harness *harness, const step_cpu *cpu, step_case *item, rtr_error *error);
/* Lets it exit by itself, and fails if it has written more than its answers. */
bool step_dismiss_harness(step_harness *harness, rtr_error *error);
void step_harness_end(step_harness *harness);

/* Fills in `actual` from one line of a harness. */
bool step_read_answer(const void *text, size_t size, const step_cpu *cpu, step_case *item, rtr_error *error);

#endif
