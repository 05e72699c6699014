/* Children end with their jobs, so here the cleaner only removes files. It reads notices from a pipe, and knows that
 * the program and all its workers have ended when that closes. */
#include "trace/base/os/threads.h"
#include "trace/base/os/windows/win32.h"

#include <stdlib.h>

/* Notices wait in the pipe while the cleaner starts. */
enum { PIPE_SIZE = 1 << 20, PATIENCE_MILLISECONDS = 2000 };

static rtr_mutex mutex;
static bool is_due; /* enabled, and not yet started */
static HANDLE notices;
static HANDLE cleaner;
static bool has_had_workers;
static int path_count;

bool rtr_cleaner_receive(rtr_notice *notice)
{
    DWORD count;
    for (DWORD done = 0; done < sizeof *notice; done += count)
        if (!ReadFile(GetStdHandle(STD_INPUT_HANDLE), (char *)notice + done, sizeof *notice - done, &count, NULL))
            return false;
    return true;
}

bool rtr_cleaner_receive_late(rtr_notice *notice)
{
    (void)notice;
    return false;
}

void rtr_cleaner_kill(uint32_t child)
{
    (void)child;
}

/* It has no console, to outlive Ctrl-C, and leaves our job if it may. It runs in Windows' own folder, since nobody can
 * remove one that a process is in. Without a cleaner the program still cleans up when it ends of its own accord. */
static void start_cleaner(void)
{
    static const DWORD tries[] = {DETACHED_PROCESS | CREATE_BREAKAWAY_FROM_JOB, DETACHED_PROCESS};
    HANDLE its_end;
    wchar_t folder[MAX_PATH];
    if (!GetSystemDirectoryW(folder, MAX_PATH) || !CreatePipe(&its_end, &notices, NULL, PIPE_SIZE))
        return;
    char *program = rtr_windows_module_path(NULL);
    for (size_t i = 0; !cleaner && i < RTR_COUNT(tries); i++) {
        rtr_launch launch = {program, "retrace " RTR_CLEANER_FLAG, folder, {rtr_windows_lend(its_end)}, NULL, tries[i]};
        cleaner = rtr_windows_launch(&launch);
    }
    free(program);
    CloseHandle(its_end);
    if (!cleaner)
        rtr_windows_close(&notices);
}

static HANDLE open_notices(void)
{
    if (is_due)
        start_cleaner();
    is_due = false;
    return notices;
}

/* A short command is often done before the cleaner has started, and need not wait for that. */
static void finish(void)
{
    rtr_mutex_lock(&mutex);
    rtr_windows_close(&notices);
    if (cleaner && !has_had_workers && !path_count)
        TerminateProcess(cleaner, EXIT_SUCCESS);
    if (cleaner)
        WaitForSingleObject(cleaner, PATIENCE_MILLISECONDS);
    rtr_mutex_unlock(&mutex);
}

void rtr_cleaner_enable(void)
{
    is_due = true;
    atexit(finish);
}

void rtr_cleaner_join(HANDLE pipe)
{
    notices = pipe;
}

HANDLE rtr_cleaner_handle(void)
{
    rtr_mutex_lock(&mutex);
    HANDLE pipe = open_notices();
    has_had_workers = true;
    rtr_mutex_unlock(&mutex);
    return pipe;
}

void rtr_cleaner_send(rtr_notice *notice)
{
    notice->owner = GetCurrentProcessId();
    rtr_mutex_lock(&mutex);
    if (!notice->child)
        path_count += notice->forget ? -1 : 1;
    if (open_notices())
        WriteFile(notices, notice, sizeof *notice, &(DWORD){0}, NULL);
    rtr_mutex_unlock(&mutex);
}
