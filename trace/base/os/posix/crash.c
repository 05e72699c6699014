#include "trace/base/os/crash.h"

#include "trace/base/os/system.h"

#include <signal.h>
#include <stdlib.h>

static void on_crash(int number)
{
    rtr_unsaved_wait();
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
    atexit(rtr_unsaved_wait);
}
