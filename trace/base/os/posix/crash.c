#include "trace/base/os/crash.h"

#include "trace/base/error.h"
#include "trace/base/os/clock.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

/* The crashed thread may hold a lock that the others need. */
static const double PATIENCE_SECONDS = 10;

static atomic_int unsaved;

void rtr_unsaved_add(void)
{
    unsaved++;
}

void rtr_unsaved_remove(void)
{
    unsaved--;
}

static void wait_for_saving(void)
{
    for (double deadline = rtr_now() + PATIENCE_SECONDS; unsaved && rtr_now() < deadline;)
        rtr_sleep(0.005);
}

static void on_crash(int number)
{
    wait_for_saving();
    raise(number);
}

void rtr_crash_wait_for_saving(void)
{
    static const int crashes[] = {SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
    /* The crash may be that the stack ran out. */
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND | SA_ONSTACK};
    for (size_t i = 0; i < RTR_COUNT(crashes); i++)
        sigaction(crashes[i], &action, NULL);
    atexit(wait_for_saving);
}
