/* Libraries go by the process's code page, which program.manifest has made UTF-8 already. */
#include "trace/base/os/locale.h"

#include <stddef.h>

void *rtr_locale_use_utf8(void)
{
    return NULL;
}

void rtr_locale_restore(void *earlier)
{
    (void)earlier;
}
