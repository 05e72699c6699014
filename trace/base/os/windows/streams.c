#include "trace/base/os/streams.h"

#include "trace/base/os/program.h"
#include "trace/base/os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdarg.h>
#include <stdlib.h>

enum { OUTPUT_DESCRIPTOR = 1, MOST_STREAMS = 2048, USUAL_TEXT = 1024 };

static UINT earlier_code_page;
static int real_output = -1;
static int no_output = -1;

/* _isatty also holds for NUL. */
bool rtr_stream_is_terminal(FILE *stream)
{
    return GetConsoleMode(rtr_windows_stream_handle(stream), &(DWORD){0});
}

/* No file ever takes a standard stream's place here. */
void rtr_streams_reserve(void)
{
}

void rtr_windows_restore_console(void)
{
    if (earlier_code_page)
        SetConsoleOutputCP(earlier_code_page);
}

/* Every stream is binary, so a file or a pipe gets the bytes that it would on Linux. */
void rtr_windows_prepare_streams(void)
{
    FILE *streams[] = {stdin, stdout, stderr};
    for (size_t i = 0; i < RTR_COUNT(streams); i++) {
        _setmode(_fileno(streams[i]), _O_BINARY);
        HANDLE handle = rtr_windows_stream_handle(streams[i]);
        DWORD mode;
        if (streams[i] != stdin && GetConsoleMode(handle, &mode))
            SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    setvbuf(stderr, NULL, _IONBF, 0);
    _setmaxstdio(MOST_STREAMS);
    if (!rtr_stream_is_terminal(stdout) && !rtr_stream_is_terminal(stderr))
        return;
    earlier_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(rtr_windows_restore_console);
}

void rtr_stream_end_if_unread(FILE *stream)
{
    HANDLE handle = rtr_windows_stream_handle(stream);
    if (rtr_program_has_workers() && GetFileType(handle) == FILE_TYPE_PIPE)
        rtr_program_end_by_signal((int)RTR_WINDOWS_UNREAD);
}

/* Every printf comes here. MinGW's own hands the stream one byte at a time, which on a console or on stderr is a
 * system call for each, and lets two processes' lines run together. */
int __mingw_vfprintf(FILE *restrict stream, const char *restrict format, va_list arguments)
{
    char usual[USUAL_TEXT];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(usual, sizeof usual, format, arguments);
    char *text = length < USUAL_TEXT ? usual : malloc((size_t)length + 1);
    if (text && text != usual)
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    bool ok = text && length >= 0 && fwrite(text, 1, (size_t)length, stream) == (size_t)length;
    if (text != usual)
        free(text);
    if (!ok && stream == stdout && ferror(stream))
        rtr_stream_end_if_unread(stream);
    return ok ? length : -1;
}

/* Only cores print through the other C library, so it stays muted. It would close the handle that the two share. */
static void mute_other_library(void)
{
    int (*other_open)(const char *path, int flags, ...);
    int (*other_dup2)(int descriptor, int replaced);
    SetHandleInformation(rtr_windows_stream_handle(stdout), HANDLE_FLAG_PROTECT_FROM_CLOSE,
                         HANDLE_FLAG_PROTECT_FROM_CLOSE);
    if (rtr_windows_find_in_ucrt("_open", &other_open) && rtr_windows_find_in_ucrt("_dup2", &other_dup2))
        other_dup2(other_open("NUL", _O_WRONLY | _O_NOINHERIT), OUTPUT_DESCRIPTOR);
}

/* The two descriptors are kept, since this is done for every frame. */
void rtr_stdout_mute(void)
{
    fflush(stdout);
    if (no_output < 0) {
        real_output = _dup(OUTPUT_DESCRIPTOR);
        no_output = _open("NUL", _O_WRONLY | _O_BINARY | _O_NOINHERIT);
        mute_other_library();
    }
    _dup2(no_output, OUTPUT_DESCRIPTOR);
}

void rtr_stdout_unmute(void)
{
    fflush(stdout);
    _dup2(real_output, OUTPUT_DESCRIPTOR);
}

void rtr_stderr_filter(const char *unwanted)
{
    (void)unwanted;
}
