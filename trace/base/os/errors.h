#ifndef RTR_TRACE_BASE_OS_ERRORS_H
#define RTR_TRACE_BASE_OS_ERRORS_H

const char *rtr_errno_text(int number);
/* For a library that hands on the system's own codes, which on Windows are not errno's. */
int rtr_errno_of(int system_code);

#endif
