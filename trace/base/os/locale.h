/* Our text is UTF-8 whatever the user's locale is, and some libraries must be told so through the locale. */
#ifndef RTR_TRACE_BASE_OS_LOCALE_H
#define RTR_TRACE_BASE_OS_LOCALE_H

/* For this thread, until the result is handed back. */
void *rtr_locale_use_utf8(void);
void rtr_locale_restore(void *earlier);

#endif
