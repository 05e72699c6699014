#include "trace/base/os/errors.h"

#include <string.h>

const char *rtr_errno_text(int number)
{
    return strerror(number);
}

int rtr_errno_of(int system_code)
{
    return system_code;
}
