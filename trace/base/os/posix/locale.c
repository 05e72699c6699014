#include "trace/base/os/locale.h"

#include <locale.h>
#include <stddef.h>

void *rtr_locale_use_utf8(void)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    return utf8 ? uselocale(utf8) : NULL;
}

void rtr_locale_restore(void *earlier)
{
    if (earlier)
        freelocale(uselocale(earlier));
}
