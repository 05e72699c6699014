#include "trace/base/os/locale.h"

#include "trace/base/os/posix/posix.h"

#include <locale.h>
#include <stddef.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

void *rtr_locale_use_utf8(void)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, RTR_POSIX_UTF8_LOCALE, NULL);
    return utf8 ? uselocale(utf8) : NULL;
}

void rtr_locale_restore(void *earlier)
{
    if (earlier)
        freelocale(uselocale(earlier));
}
