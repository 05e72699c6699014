#include "trace/base/os/program.h"

#include "trace/base/file.h"
#include "trace/base/os/clock.h"
#include "trace/base/os/windows/win32.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const double PATIENCE_SECONDS = 10;

static bool started;
static atomic_bool catching;
static atomic_bool interrupted;
static atomic_bool is_left_to_child;
static atomic_uint heeded_count;

/* NOLINTBEGIN(bugprone-signal-handler): here a handler is an ordinary call from abort */
void rtr_program_end_by_signal(int number)
{
    rtr_windows_restore_console();
    TerminateProcess(GetCurrentProcess(), (UINT)number);
    _Exit(number);
}
/* NOLINTEND(bugprone-signal-handler) */

/* Windows runs this on a thread of its own. After a console's window is closed it ends the process as soon as this
 * returns, or else in five seconds. */
static BOOL WINAPI on_request(DWORD kind)
{
    if (!is_left_to_child && !catching)
        rtr_program_end_by_signal((int)CONTROL_C_EXIT);
    unsigned heeded_before = heeded_count;
    if (!is_left_to_child && !atomic_exchange(&interrupted, true)) {
        rtr_sleep(PATIENCE_SECONDS);
        if (heeded_count == heeded_before)
            rtr_program_end_by_signal((int)RTR_WINDOWS_STUCK);
    }
    if (kind != CTRL_C_EVENT && kind != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

/* The older C library would exit with 3, which does not look like a crash. */
static void on_abort(int number)
{
    (void)number;
    rtr_program_end_by_signal((int)RTR_WINDOWS_ABORTED);
}

bool rtr_program_has_workers(void)
{
    return started;
}

void rtr_program_start(int argc, char **argv, const rtr_worker *const *workers)
{
    /* Otherwise a crash, or a core that lacks a DLL, would wait for a click. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    if (argc == 2 && strcmp(argv[1], RTR_CLEANER_FLAG) == 0) {
        rtr_cleaner_work();
        _Exit(EXIT_SUCCESS);
    }
    started = true;
    rtr_windows_prepare_streams();
    rtr_inputs_protect();
    signal(SIGABRT, on_abort);
    SetConsoleCtrlHandler(on_request, TRUE);
    if (argc >= 4 && strcmp(argv[1], RTR_WORKER_FLAG) == 0)
        rtr_worker_main(argc - 2, argv + 2, workers);
    rtr_cleaner_enable();
}

char *rtr_program_folder(void)
{
    char *named = rtr_windows_module_path(NULL);
    char *self = named ? rtr_path_real(named) : NULL;
    char *folder = self ? rtr_path_folder(self) : NULL;
    free(self);
    free(named);
    return folder;
}

/* No process can turn into another here, so this one waits, and takes the other with it if it is killed. */
void rtr_program_become(const char *name, char **argv, rtr_error *error)
{
    char *folder = rtr_program_folder();
    char *program = folder ? rtr_format("%s/%s.exe", folder, name) : NULL;
    char *line = rtr_windows_command_line((const char *const *)argv);
    rtr_launch launch = {.program = program, .command_line = line, .job = rtr_windows_make_job()};
    rtr_windows_lend_streams(&launch);
    HANDLE process = rtr_windows_launch(&launch);
    if (process) {
        is_left_to_child = true;
        DWORD code = EXIT_FAILURE;
        WaitForSingleObject(process, INFINITE);
        GetExitCodeProcess(process, &code);
        exit((int)code);
    }
    rtr_fail_errno(error, "cannot run %s", program ? program : name);
    rtr_windows_close(&launch.job);
    free(line);
    free(program);
    free(folder);
}

void rtr_interrupts_catch(void)
{
    catching = true;
}

void rtr_interrupts_forget(void)
{
    heeded_count++;
    interrupted = false;
}

void rtr_interrupts_release(void)
{
    catching = false;
}

bool rtr_interrupted(void)
{
    if (!interrupted)
        return false;
    heeded_count++;
    return true;
}

bool rtr_program_was_interrupted(void)
{
    return interrupted;
}

void rtr_windows_leave_interrupts(bool to_child)
{
    is_left_to_child = to_child;
}
