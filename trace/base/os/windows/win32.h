/* What the files of this folder share. A function that fails leaves the cause in errno. */
#ifndef RTR_TRACE_BASE_OS_WINDOWS_WIN32_H
#define RTR_TRACE_BASE_OS_WINDOWS_WIN32_H

#include "trace/base/os/system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Sets errno from GetLastError, and gives false. */
bool rtr_windows_fail(void);
/* Closes a handle if it is one, and leaves errno alone. */
void rtr_windows_close(HANDLE *handle);
DWORD rtr_windows_milliseconds(double seconds);
/* A FILETIME counts 100 ns from 1601. */
#define RTR_WINDOWS_TICKS_A_SECOND INT64_C(10000000)
#define RTR_WINDOWS_TICKS_TO_1970 (INT64_C(11644473600) * RTR_WINDOWS_TICKS_A_SECOND)
int64_t rtr_windows_ticks(FILETIME time);

/* The caller frees all of these, and any may be NULL. */
wchar_t *rtr_windows_wide(const char *text);
char *rtr_windows_narrow(const wchar_t *text);
/* Absolute, and after \\?\, which lifts the limit of 260 characters. A device's is after \\.\ instead. */
wchar_t *rtr_windows_path(const char *path);
/* The other way: without that prefix, and with slashes. */
char *rtr_windows_plain_path(const wchar_t *path);
char *rtr_windows_module_path(HMODULE module);
/* An unused path in this folder. */
char *rtr_windows_spare_path(const char *folder);
/* Where NAME.exe is: beside this program, or on the PATH, but never in the current folder. */
char *rtr_windows_find_program(const char *name);
char *rtr_windows_command_line(const char *const *words);

bool rtr_windows_is_device(const wchar_t *path);
/* Others may still read, write, rename and remove the file, as on POSIX. NULL on failure. */
HANDLE rtr_windows_open(const char *path, DWORD access, DWORD creation, DWORD flags);
HANDLE rtr_windows_stream_handle(FILE *stream);
rtr_file_status rtr_windows_status(HANDLE file);
/* Whoever has to replace a file in two steps holds this, so that a file that seems missing can be looked for again. */
void rtr_windows_replacing_lock(void);
void rtr_windows_replacing_unlock(void);

enum { RTR_LAUNCH_INPUT, RTR_LAUNCH_OUTPUT, RTR_LAUNCH_ERRORS, RTR_LAUNCH_OTHERS, RTR_LAUNCH_HANDLES = 6 };

typedef struct rtr_launch {
    const char *program;
    const char *command_line;
    const wchar_t *folder;              /* NULL for ours */
    HANDLE handles[RTR_LAUNCH_HANDLES]; /* all that it inherits, each from rtr_windows_lend or NULL */
    HANDLE job;                         /* or NULL */
    DWORD flags;
} rtr_launch;

HANDLE rtr_windows_lend(HANDLE handle);
void rtr_windows_lend_streams(rtr_launch *launch);
/* Its processes end when its handle is closed, as by this program's death. */
HANDLE rtr_windows_make_job(void);
/* Closes what was lent, and gives the process, or NULL. */
HANDLE rtr_windows_launch(rtr_launch *launch);

/* Until the cleaner is enabled or joined, nothing is sent to it. */
void rtr_cleaner_enable(void);
void rtr_cleaner_join(HANDLE pipe);
/* For a worker to join by; NULL if there is no cleaner. */
HANDLE rtr_cleaner_handle(void);

/* While a child stands in for us, Ctrl-C is left to it. The console sends it to both. */
void rtr_windows_leave_interrupts(bool to_child);
/* The exit code of a program that did not heed Ctrl-C: STATUS_IO_TIMEOUT. */
#define RTR_WINDOWS_STUCK 0xc00000b5
/* Windows has no code for a reader that went away, so this is STATUS_PIPE_BROKEN. */
#define RTR_WINDOWS_UNREAD 0xc000014b
/* STATUS_STACK_BUFFER_OVERRUN, which is how the abort of the newer C library ends a process. */
#define RTR_WINDOWS_ABORTED 0xc0000409

void rtr_windows_prepare_streams(void);
void rtr_windows_restore_console(void);
/* A core may use the newer of Windows' two C libraries, which has its own streams and handlers. We use the older. */
bool rtr_windows_find_in_ucrt(const char *name, void *function_address);

#endif
