/* The first arguments of a child that runs a command which the user typed. */
#ifndef RTR_TRACE_BASE_OS_SHELL_H
#define RTR_TRACE_BASE_OS_SHELL_H

#ifdef _WIN32
#define RTR_SHELL "cmd", "/c"
#else
#define RTR_SHELL "sh", "-c"
#endif

#endif
