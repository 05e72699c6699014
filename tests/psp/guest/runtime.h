/* What our PSP programs have instead of a C library. Each defines `run`, and exits when that returns. */
#ifndef RTR_TESTS_PSP_GUEST_RUNTIME_H
#define RTR_TESTS_PSP_GUEST_RUNTIME_H

#include "tests/psp/guest/system.h"

#include <stddef.h>

enum { BETTER_PRIORITY = 0x10, MAIN_PRIORITY = 0x20, WORSE_PRIORITY = 0x30 };

void run(const char *program_path);

/* Knows %s, %d and %x. It never lets another thread run. */
void print(const char *format, ...);
/* Creates and starts a thread, whose argument points at a copy of the number. */
int spawn(const char *name, thread_function *function, int priority, int number);

#endif
