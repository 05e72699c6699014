/* Only a named pipe can be read and written without waiting, so each pipe has a name that nobody else knows. */
#include "trace/base/file.h"
#include "trace/base/os/environment.h"
#include "trace/base/os/windows/win32.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Enough reads to empty a pipe, but a bound where something keeps filling it. */
enum { STEP = 65536, MOST_READS = 32 };

typedef struct pipe_end {
    HANDLE handle; /* NULL once either end is closed */
    HANDLE other_end;
    OVERLAPPED transfer;
    bool is_pending;
    uint8_t bytes[STEP];
} pipe_end;

struct rtr_process {
    HANDLE handle;
    HANDLE job;
    bool is_worker;
    bool is_foreground;
    pipe_end questions;
    pipe_end answers;
    pipe_end output;
};

static bool open_pipe(pipe_end *end, bool we_write)
{
    uint64_t random = 0;
    rtr_random_number(&random);
    char name[64];
    snprintf(name, sizeof name, "\\\\.\\pipe\\retrace-%016" PRIx64, random);
    DWORD mode = we_write ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND;
    HANDLE ours = CreateNamedPipeA(name, mode | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                   PIPE_REJECT_REMOTE_CLIENTS, 1, STEP, STEP, 0, NULL);
    if (ours == INVALID_HANDLE_VALUE)
        return rtr_windows_fail();
    end->handle = ours;
    /* Node sets its pipes' modes, and asks about them. */
    DWORD access = we_write ? GENERIC_READ | FILE_WRITE_ATTRIBUTES : GENERIC_WRITE | FILE_READ_ATTRIBUTES;
    HANDLE theirs = CreateFileA(name, access, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (theirs == INVALID_HANDLE_VALUE)
        return rtr_windows_fail();
    end->other_end = theirs;
    end->transfer.hEvent = CreateEventW(NULL, TRUE, TRUE, NULL);
    return end->transfer.hEvent || rtr_windows_fail();
}

static void close_pipe(pipe_end *end)
{
    if (end->is_pending) {
        CancelIoEx(end->handle, &end->transfer);
        GetOverlappedResult(end->handle, &end->transfer, &(DWORD){0}, TRUE);
    }
    end->is_pending = false;
    rtr_windows_close(&end->handle);
    rtr_windows_close(&end->other_end);
    rtr_windows_close(&end->transfer.hEvent);
}

static void note_start(pipe_end *end, BOOL is_done)
{
    end->is_pending = is_done || GetLastError() == ERROR_IO_PENDING;
    if (!end->is_pending)
        close_pipe(end);
}

/* False while the transfer goes on, and when the pipe is closed. */
static bool take_transfer(pipe_end *end, DWORD *count)
{
    if (!end->is_pending)
        return false;
    bool ok = GetOverlappedResult(end->handle, &end->transfer, count, FALSE);
    end->is_pending = !ok && GetLastError() == ERROR_IO_INCOMPLETE;
    if (!ok && !end->is_pending)
        close_pipe(end);
    return ok;
}

static void lend_streams(const rtr_process *process, const rtr_child_desc *desc, rtr_launch *launch)
{
    if (process->is_foreground) {
        rtr_windows_lend_streams(launch);
        return;
    }
    HANDLE errors =
        desc->output == RTR_CHILD_OUTPUT_KEPT ? process->output.other_end : rtr_windows_stream_handle(stderr);
    HANDLE nothing = desc->worker ? rtr_windows_open("NUL", GENERIC_READ, OPEN_EXISTING, 0) : NULL;
    launch->handles[RTR_LAUNCH_INPUT] = rtr_windows_lend(desc->worker ? nothing : process->questions.other_end);
    launch->handles[RTR_LAUNCH_OUTPUT] = rtr_windows_lend(desc->worker ? errors : process->answers.other_end);
    launch->handles[RTR_LAUNCH_ERRORS] = rtr_windows_lend(errors);
    rtr_windows_close(&nothing);
}

static char *connect_worker(const rtr_process *process, const rtr_child_desc *desc, rtr_launch *launch)
{
    HANDLE *lent = launch->handles + RTR_LAUNCH_OTHERS;
    lent[0] = rtr_windows_lend(process->questions.other_end);
    lent[1] = rtr_windows_lend(process->answers.other_end);
    lent[2] = rtr_windows_lend(rtr_cleaner_handle());
    char connection[64];
    snprintf(connection, sizeof connection, "%lu %lu %lu", HandleToULong(lent[0]), HandleToULong(lent[1]),
             HandleToULong(lent[2]));
    const char **words = rtr_worker_words(desc, connection);
    char *line = words ? rtr_windows_command_line(words) : NULL;
    free(words);
    return line;
}

/* A group of its own keeps Ctrl-C from a child, which we end ourselves. Where we have no console, Windows would open a
 * window for it. */
static DWORD choose_flags(const rtr_process *process, const rtr_child_desc *desc)
{
    DWORD flags = process->is_foreground ? 0 : CREATE_NEW_PROCESS_GROUP;
    if (!GetConsoleCP() && !process->is_foreground)
        flags |= desc->worker ? DETACHED_PROCESS : CREATE_NO_WINDOW;
    return flags;
}

static bool spawn(rtr_process *process, const rtr_child_desc *desc)
{
    rtr_launch launch = {.job = process->job, .flags = choose_flags(process, desc)};
    lend_streams(process, desc, &launch);
    char *program;
    char *line;
    if (desc->worker) {
        line = connect_worker(process, desc, &launch);
        program = rtr_windows_module_path(NULL);
    } else if (desc->command) {
        /* With /s, cmd takes off just the outer quotes. */
        line = rtr_format("cmd /d /s /c \"%s\"", desc->command);
        const char *shell = rtr_environment("ComSpec");
        program = rtr_windows_find_program(shell ? shell : "cmd");
    } else {
        line = rtr_windows_command_line(desc->arguments);
        program = rtr_windows_find_program(desc->arguments[0]);
    }
    launch.program = program;
    launch.command_line = line;
    process->handle = rtr_windows_launch(&launch);
    free(line);
    free(program);
    return process->handle != NULL;
}

rtr_process *rtr_process_start(const rtr_child_desc *desc)
{
    rtr_process *process = calloc(1, sizeof *process);
    if (!process)
        return NULL;
    process->is_foreground = desc->output == RTR_CHILD_FOREGROUND;
    process->job = rtr_windows_make_job();
    if (!process->job || !open_pipe(&process->questions, true) || !open_pipe(&process->answers, false) ||
        !open_pipe(&process->output, false) || !spawn(process, desc)) {
        rtr_process_free(process);
        return NULL;
    }
    if (desc->worker)
        rtr_cleaner_add_child(GetProcessId(process->handle));
    process->is_worker = desc->worker != NULL;
    if (process->is_foreground)
        rtr_windows_leave_interrupts(true);
    rtr_windows_close(&process->questions.other_end);
    rtr_windows_close(&process->answers.other_end);
    rtr_windows_close(&process->output.other_end);
    return process;
}

size_t rtr_process_write(rtr_process *process, const void *bytes, size_t size)
{
    pipe_end *end = &process->questions;
    if (end->handle && !end->is_pending) {
        DWORD part = (DWORD)RTR_MIN(size, sizeof end->bytes);
        memcpy(end->bytes, bytes, part);
        note_start(end, WriteFile(end->handle, end->bytes, part, NULL, &end->transfer));
    }
    DWORD count;
    return take_transfer(end, &count) ? count : 0;
}

void rtr_process_close_input(rtr_process *process)
{
    close_pipe(&process->questions);
}

static void read_some(pipe_end *end, rtr_buffer *into)
{
    DWORD count = 0;
    for (int i = 0; i < MOST_READS && end->handle && rtr_buffer_room(into, STEP); i++) {
        into->data[into->size] = 0;
        if (!end->is_pending)
            note_start(end, ReadFile(end->handle, end->bytes, sizeof end->bytes, NULL, &end->transfer));
        if (!take_transfer(end, &count))
            return;
        memcpy(into->data + into->size, end->bytes, count);
        into->size += count;
        into->data[into->size] = 0;
    }
}

void rtr_process_read(rtr_process *process, rtr_buffer *answers, rtr_buffer *output)
{
    read_some(&process->output, output);
    read_some(&process->answers, answers);
}

/* A pipe's event is set whenever it has no transfer under way, which is when one can begin. */
void rtr_process_wait(rtr_process *process, bool has_to_write, double seconds)
{
    const pipe_end *ends[] = {&process->answers, &process->output, has_to_write ? &process->questions : NULL};
    HANDLE watched[1 + RTR_COUNT(ends)] = {process->handle};
    DWORD count = 1;
    for (size_t i = 0; i < RTR_COUNT(ends); i++)
        if (ends[i] && ends[i]->handle)
            watched[count++] = ends[i]->transfer.hEvent;
    WaitForMultipleObjects(count, watched, FALSE, rtr_windows_milliseconds(seconds));
}

bool rtr_process_has_ended(const rtr_process *process)
{
    return WaitForSingleObject(process->handle, 0) != WAIT_TIMEOUT;
}

/* Wine gives no times for another process, which then seems to have done no work at all. */
double rtr_process_worked(const rtr_process *process)
{
    FILETIME kernel = {0};
    FILETIME user = {0};
    GetProcessTimes(process->handle, &(FILETIME){0}, &(FILETIME){0}, &kernel, &user);
    int64_t ticks = rtr_windows_ticks(kernel) + rtr_windows_ticks(user);
    return ticks ? (double)ticks / RTR_WINDOWS_TICKS_A_SECOND : -1;
}

/* An exception's code has the top bit, and leaves the next but one clear, unlike exit(-1). */
static bool is_exception(DWORD code)
{
    return (code & 0xb0000000) == 0x80000000;
}

void rtr_process_collect(rtr_process *process, rtr_child_result *result)
{
    if (process->is_foreground)
        rtr_windows_leave_interrupts(false);
    TerminateJobObject(process->job, EXIT_FAILURE);
    TerminateProcess(process->handle, EXIT_FAILURE);
    WaitForSingleObject(process->handle, INFINITE);
    if (process->is_worker)
        rtr_cleaner_forget_child(GetProcessId(process->handle));
    DWORD code = 0;
    GetExitCodeProcess(process->handle, &code);
    result->exit_status = is_exception(code) ? 0 : (int)code;
    result->signal = is_exception(code) ? (int)code : 0;
}

void rtr_process_free(rtr_process *process)
{
    close_pipe(&process->questions);
    close_pipe(&process->answers);
    close_pipe(&process->output);
    rtr_windows_close(&process->handle);
    rtr_windows_close(&process->job);
    free(process);
}

rtr_ending rtr_signal_ending(int signal)
{
    if ((DWORD)signal == CONTROL_C_EXIT || (DWORD)signal == RTR_WINDOWS_UNREAD)
        return RTR_ENDING_REQUEST;
    return (DWORD)signal == RTR_WINDOWS_STUCK ? RTR_ENDING_STUCK : RTR_ENDING_CRASH;
}

const char *rtr_signal_name(int signal)
{
    static const struct {
        DWORD code;
        const char *name;
    } names[] = {
        {EXCEPTION_ACCESS_VIOLATION, "Access violation"},
        {EXCEPTION_IN_PAGE_ERROR, "Unreadable page"},
        {EXCEPTION_STACK_OVERFLOW, "Stack overflow"},
        {EXCEPTION_ILLEGAL_INSTRUCTION, "Illegal instruction"},
        {EXCEPTION_INT_DIVIDE_BY_ZERO, "Division by zero"},
        {EXCEPTION_BREAKPOINT, "Breakpoint"},
        {STATUS_DLL_NOT_FOUND, "A DLL is missing"},
        {CONTROL_C_EXIT, "Interrupt"},
        {RTR_WINDOWS_ABORTED, "Aborted"},
    };
    for (size_t i = 0; i < RTR_COUNT(names); i++)
        if (names[i].code == (DWORD)signal)
            return names[i].name;
    static _Thread_local char text[sizeof "Exception 0x12345678"];
    snprintf(text, sizeof text, "Exception 0x%08x", (unsigned)signal);
    return text;
}
