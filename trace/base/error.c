#include "trace/base/error.h"

#include "trace/base/os/errors.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void set_message(rtr_error *error, const char *cause, const char *format, va_list arguments)
{
    vsnprintf(error->message, sizeof error->message, format, arguments);
    size_t used = strlen(error->message);
    if (cause)
        snprintf(error->message + used, sizeof error->message - used, ": %s", cause);
}

bool rtr_fail(rtr_error *error, rtr_error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(error, NULL, format, arguments);
    va_end(arguments);
    error->code = code;
    return false;
}

bool rtr_fail_errno(rtr_error *error, const char *format, ...)
{
    int number = errno;
    va_list arguments;
    va_start(arguments, format);
    const char *text = number == ENOSPC ? "disk full (No space left on device)" : rtr_errno_text(number);
    set_message(error, text, format, arguments);
    va_end(arguments);
    error->code = number == ENOENT ? RTR_ERROR_NOT_FOUND : number == EEXIST ? RTR_ERROR_EXISTS : RTR_ERROR_SYSTEM;
    return false;
}

bool rtr_fail_memory(rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_SYSTEM, "out of memory");
}

bool rtr_fail_in(rtr_error *error, const char *format, ...)
{
    rtr_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    set_message(error, cause.message, format, arguments);
    va_end(arguments);
    return false;
}

void rtr_warn(rtr_warnings warnings, const char *format, ...)
{
    if (!warnings.report)
        return;
    rtr_error warning;
    va_list arguments;
    va_start(arguments, format);
    set_message(&warning, NULL, format, arguments);
    va_end(arguments);
    warnings.report(warnings.user, warning.message);
}
