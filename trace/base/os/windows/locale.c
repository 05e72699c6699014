/* There is no such locale here. The one library that asks is built to assume it; see its folder in packagefiles. */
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
