/* The functions of POSIX and the BSDs that we use and that Windows' C library lacks. The build puts this before every
 * source file, so that all systems share one spelling. */
#ifndef RTR_TRACE_BASE_OS_WINDOWS_LIBC_H
#define RTR_TRACE_BASE_OS_WINDOWS_LIBC_H

#include <stdio.h>
#include <string.h>
#include <sys/types.h>
#include <time.h>

/* A program that links the library may have filled the same gaps itself. */
#define getline rtr_getline
#define memmem rtr_memmem
#define stpcpy rtr_stpcpy
#define strcasestr rtr_strcasestr
#define strndup rtr_strndup
#define strsep rtr_strsep
#define timespec_get rtr_timespec_get
#define putc_unlocked _fputc_nolock
#ifndef TIME_UTC
#define TIME_UTC 1
#endif

ssize_t getline(char **line, size_t *capacity, FILE *stream);
void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
char *stpcpy(char *to, const char *from);
char *strcasestr(const char *text, const char *wanted);
char *strndup(const char *text, size_t most);
char *strsep(char **rest, const char *separators);
int timespec_get(struct timespec *now, int base);

#endif
