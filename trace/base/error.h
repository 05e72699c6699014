/* Making errors and warnings. The rtr_fail family returns false, so `return rtr_fail(...)` is the usual form. */
#ifndef RTR_TRACE_BASE_ERROR_H
#define RTR_TRACE_BASE_ERROR_H

#include <retrace/error.h>

/* On Windows, "printf" would mean Microsoft's formats, and we use MinGW's, which are C's. */
#if defined __MINGW32__ && !defined __clang__
#define RTR_PRINTF(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define RTR_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif
#define RTR_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define RTR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RTR_MAX(a, b) ((a) > (b) ? (a) : (b))
#define RTR_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

RTR_PRINTF(3) bool rtr_fail(rtr_error *error, rtr_error_code code, const char *format, ...);
/* Adds ": " and errno's text, and takes the code from errno. */
RTR_PRINTF(2) bool rtr_fail_errno(rtr_error *error, const char *format, ...);
bool rtr_fail_memory(rtr_error *error);
/* Puts a place and ": " in front of an error that is already set. */
RTR_PRINTF(2) bool rtr_fail_in(rtr_error *error, const char *format, ...);

/* Where the library sends what is worth saying but is no failure. The zero value drops it. */
typedef struct rtr_warnings {
    void (*report)(void *user, const char *message);
    void *user;
} rtr_warnings;

RTR_PRINTF(2) void rtr_warn(rtr_warnings warnings, const char *format, ...);

#endif
