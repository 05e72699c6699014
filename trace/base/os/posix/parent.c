/* A worker's connection is "QUESTIONS ANSWERS CLEANER PARENT": three descriptors and a process. */
#include "trace/base/os/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

static int questions = -1;
static int answers = -1;

static int take_descriptor(char **text)
{
    int descriptor = (int)strtol(*text, text, 10);
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    return descriptor;
}

void rtr_parent_connect(char *connection)
{
    questions = take_descriptor(&connection);
    answers = take_descriptor(&connection);
    rtr_cleaner_join(take_descriptor(&connection));
    rtr_posix_end_with((pid_t)strtol(connection, NULL, 10));
}

size_t rtr_parent_read(void *bytes, size_t size)
{
    ssize_t count;
    RTR_RETRY(count, read(questions, bytes, size));
    return (size_t)RTR_MAX(count, 0);
}

size_t rtr_parent_write(const void *bytes, size_t size)
{
    ssize_t count;
    RTR_RETRY(count, write(answers, bytes, size));
    return (size_t)RTR_MAX(count, 0);
}

bool rtr_parent_has_written(void)
{
    return poll(&(struct pollfd){questions, POLLIN, 0}, 1, 0) > 0;
}
