/* Finding a program, and starting it with just the handles that are meant for it. */
#include "trace/base/file.h"
#include "trace/base/os/environment.h"
#include "trace/base/os/program.h"
#include "trace/base/os/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { ATTRIBUTE_COUNT = 2, ATTRIBUTE_ROOM = 32 };

static char *look_in(const char *folder, size_t length, const char *name)
{
    if (length >= 2 && *folder == '"') {
        folder++;
        length -= 2;
    }
    char *path = rtr_format("%.*s/%s.exe", (int)length, folder, name);
    char *real = path && length && rtr_path_is_absolute(path) ? rtr_path_real(path) : NULL;
    free(path);
    return real;
}

char *rtr_windows_find_program(const char *name)
{
    if (rtr_path_has_folder(name))
        return strdup(name);
    char *own = rtr_program_folder();
    char *found = own ? look_in(own, strlen(own), name) : NULL;
    free(own);
    const char *folders = rtr_environment("PATH");
    for (size_t length; !found && folders && *folders; folders += length + (folders[length] != 0)) {
        length = strcspn(folders, RTR_PATH_LIST_SEPARATOR);
        found = look_in(folders, length, name);
    }
    errno = ENOENT;
    return found;
}

HANDLE rtr_windows_lend(HANDLE handle)
{
    HANDLE copy = NULL;
    HANDLE self = GetCurrentProcess();
    /* The first two of the negative numbers that mean "none" would be taken for this process and thread. */
    if ((intptr_t)handle > 0)
        DuplicateHandle(self, handle, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
    return copy;
}

void rtr_windows_lend_streams(rtr_launch *launch)
{
    launch->handles[RTR_LAUNCH_INPUT] = rtr_windows_lend(rtr_windows_stream_handle(stdin));
    launch->handles[RTR_LAUNCH_OUTPUT] = rtr_windows_lend(rtr_windows_stream_handle(stdout));
    launch->handles[RTR_LAUNCH_ERRORS] = rtr_windows_lend(rtr_windows_stream_handle(stderr));
}

HANDLE rtr_windows_make_job(void)
{
    HANDLE job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
    if (!job || !SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits)) {
        rtr_windows_fail();
        rtr_windows_close(&job);
    }
    return job;
}

/* It is in its job from the first, so there is no moment at which our death would leave it running. */
static HANDLE create(rtr_launch *launch, const wchar_t *program, wchar_t *command_line)
{
    HANDLE lent[RTR_LAUNCH_HANDLES];
    size_t count = 0;
    for (size_t i = 0; i < RTR_LAUNCH_HANDLES; i++)
        if (launch->handles[i])
            lent[count++] = launch->handles[i];
    uint64_t room[ATTRIBUTE_ROOM];
    STARTUPINFOEXW start = {.StartupInfo = {.cb = sizeof start,
                                            .dwFlags = STARTF_USESTDHANDLES,
                                            .hStdInput = launch->handles[RTR_LAUNCH_INPUT],
                                            .hStdOutput = launch->handles[RTR_LAUNCH_OUTPUT],
                                            .hStdError = launch->handles[RTR_LAUNCH_ERRORS]},
                            .lpAttributeList = (void *)room};
    if (!InitializeProcThreadAttributeList(start.lpAttributeList, ATTRIBUTE_COUNT, 0, &(SIZE_T){sizeof room})) {
        rtr_windows_fail();
        return NULL;
    }
    if (count)
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, lent,
                                  count * sizeof(HANDLE), NULL, NULL);
    if (launch->job)
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_JOB_LIST, &launch->job,
                                  sizeof(HANDLE), NULL, NULL);
    PROCESS_INFORMATION made = {0};
    if (!CreateProcessW(program, command_line, NULL, NULL, count != 0, launch->flags | EXTENDED_STARTUPINFO_PRESENT,
                        NULL, launch->folder, &start.StartupInfo, &made))
        rtr_windows_fail();
    DeleteProcThreadAttributeList(start.lpAttributeList);
    rtr_windows_close(&made.hThread);
    return made.hProcess;
}

HANDLE rtr_windows_launch(rtr_launch *launch)
{
    char *native = launch->program && launch->command_line ? rtr_path_native(launch->program) : NULL;
    wchar_t *program = native ? rtr_windows_wide(native) : NULL;
    wchar_t *command_line = program ? rtr_windows_wide(launch->command_line) : NULL;
    HANDLE process = command_line ? create(launch, program, command_line) : NULL;
    for (size_t i = 0; i < RTR_LAUNCH_HANDLES; i++)
        rtr_windows_close(&launch->handles[i]);
    free(command_line);
    free(program);
    free(native);
    return process;
}
