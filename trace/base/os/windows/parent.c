/* A worker's connection is "QUESTIONS ANSWERS CLEANER": three handles. */
#include "trace/base/os/windows/win32.h"

#include <stdlib.h>

enum { LONGEST_TRANSFER = 1 << 20 };

static HANDLE questions;
static HANDLE answers;

static HANDLE take_handle(char **text)
{
    HANDLE handle = ULongToHandle(strtoul(*text, text, 10));
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0);
    return handle;
}

void rtr_parent_connect(char *connection)
{
    questions = take_handle(&connection);
    answers = take_handle(&connection);
    rtr_cleaner_join(take_handle(&connection));
}

size_t rtr_parent_read(void *bytes, size_t size)
{
    DWORD count;
    return ReadFile(questions, bytes, (DWORD)RTR_MIN(size, LONGEST_TRANSFER), &count, NULL) ? count : 0;
}

size_t rtr_parent_write(const void *bytes, size_t size)
{
    DWORD count;
    return WriteFile(answers, bytes, (DWORD)RTR_MIN(size, LONGEST_TRANSFER), &count, NULL) ? count : 0;
}

bool rtr_parent_has_written(void)
{
    DWORD waiting;
    return !PeekNamedPipe(questions, NULL, 0, NULL, &waiting, NULL) || waiting;
}
