#include "trace/base/os/crash.h"

#include "trace/base/os/program.h"
#include "trace/base/os/windows/win32.h"

#include <signal.h>
#include <stdlib.h>

/* The crash may be that the stack ran out. */
enum { SPARE_STACK = 1 << 16 };

static LONG WINAPI on_crash(EXCEPTION_POINTERS *exception)
{
    rtr_unsaved_wait();
    rtr_program_end_by_signal((int)exception->ExceptionRecord->ExceptionCode);
}

/* This comes before the search for a handler, for which Wine leaves too little stack. */
static LONG WINAPI on_any_exception(EXCEPTION_POINTERS *exception)
{
    if (exception->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW)
        on_crash(exception);
    return EXCEPTION_CONTINUE_SEARCH;
}

/* NOLINTBEGIN(bugprone-signal-handler): here it is an ordinary call from abort */
static void on_abort(int number)
{
    (void)number;
    rtr_unsaved_wait();
    rtr_program_end_by_signal((int)RTR_WINDOWS_ABORTED);
}
/* NOLINTEND(bugprone-signal-handler) */

void rtr_crash_wait_for_saving(void)
{
    SetThreadStackGuarantee(&(ULONG){SPARE_STACK});
    SetUnhandledExceptionFilter(on_crash);
    AddVectoredExceptionHandler(TRUE, on_any_exception);
    signal(SIGABRT, on_abort);
    atexit(rtr_unsaved_wait);
    __typeof__(signal) *other_signal;
    __typeof__(atexit) *other_atexit;
    if (rtr_windows_find_in_ucrt("signal", &other_signal) && rtr_windows_find_in_ucrt("_crt_atexit", &other_atexit)) {
        other_signal(SIGABRT, on_abort);
        other_atexit(rtr_unsaved_wait);
    }
}
