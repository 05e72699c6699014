#include "trace/base/os/windows/libc.h"

#include "trace/base/buffer.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/time.h>

/* Not by fgets, which could not tell of a NUL in the line. */
ssize_t getline(char **line, size_t *capacity, FILE *stream)
{
    size_t length = 0;
    for (int byte = 0; byte != '\n' && (byte = _fgetc_nolock(stream)) != EOF;) {
        if (length + 2 > *capacity && !rtr_array_grow(line, capacity, length + 2, 1)) {
            errno = ENOMEM;
            return -1;
        }
        (*line)[length++] = (char)byte;
    }
    if (!length)
        return -1;
    (*line)[length] = 0;
    return (ssize_t)length;
}

/* Horspool's search. Game memory is full of runs of one byte, on which trying each place would be slow. */
void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size)
{
    const uint8_t *text = bytes;
    const uint8_t *pattern = wanted;
    if (!wanted_size)
        return (void *)text;
    size_t last = wanted_size - 1;
    size_t skips[UINT8_MAX + 1];
    for (size_t byte = 0; byte <= UINT8_MAX; byte++)
        skips[byte] = wanted_size;
    for (size_t i = 0; i < last; i++)
        skips[pattern[i]] = last - i;
    for (size_t at = 0; at + last < size; at += skips[text[at + last]])
        if (text[at + last] == pattern[last] && memcmp(text + at, pattern, last) == 0)
            return (void *)(text + at);
    return NULL;
}

char *stpcpy(char *to, const char *from)
{
    size_t length = strlen(from);
    memcpy(to, from, length + 1);
    return to + length;
}

char *strcasestr(const char *text, const char *wanted)
{
    size_t length = strlen(wanted);
    while (_strnicmp(text, wanted, length) != 0)
        if (!*text++)
            return NULL;
    return (char *)text;
}

char *strndup(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *strsep(char **rest, const char *separators)
{
    char *field = *rest;
    char *end = field ? strpbrk(field, separators) : NULL;
    if (end)
        *end++ = 0;
    *rest = end;
    return field;
}

int timespec_get(struct timespec *now, int base)
{
    struct timeval time;
    gettimeofday(&time, NULL);
    *now = (struct timespec){.tv_sec = time.tv_sec, .tv_nsec = time.tv_usec * 1000};
    return base;
}
