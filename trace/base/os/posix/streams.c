#include "trace/base/os/streams.h"

#include "trace/base/os/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static int real_output = -1;
static int no_output = -1;
static FILE *real_stderr;

bool rtr_stream_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

/* Each stand-in is opened the wrong way round, and gets the lowest free number. */
void rtr_streams_reserve(void)
{
    int saved = errno;
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    errno = saved;
}

/* The signal has done it, unless the user chose to ignore that. */
void rtr_stream_end_if_unread(FILE *stream)
{
    (void)stream;
}

/* The two descriptors are kept, since this is done for every frame. */
void rtr_stdout_mute(void)
{
    fflush(stdout);
    if (no_output < 0) {
        rtr_streams_reserve();
        real_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
        no_output = open("/dev/null", O_WRONLY | O_CLOEXEC);
    }
    dup2(no_output, STDOUT_FILENO);
}

void rtr_stdout_unmute(void)
{
    fflush(stdout);
    dup2(real_output, STDOUT_FILENO);
}

static ssize_t write_unless_unwanted(void *unwanted, const char *text, size_t size)
{
    size_t length = strlen(unwanted);
    if (size >= length && memcmp(text, unwanted, length) == 0)
        return (ssize_t)size;
    return (ssize_t)fwrite(text, 1, size, real_stderr);
}

void rtr_stderr_filter(const char *unwanted)
{
    if (real_stderr) {
        FILE *filter = stderr;
        stderr = real_stderr;
        fclose(filter);
        real_stderr = NULL;
    }
    if (!unwanted)
        return;
    FILE *filter = rtr_posix_stream_to((void *)unwanted, write_unless_unwanted);
    if (!filter)
        return;
    setvbuf(filter, NULL, _IONBF, 0);
    real_stderr = stderr;
    stderr = filter;
}
