#ifndef RTR_TRACE_BASE_OS_SOCKETS_H
#define RTR_TRACE_BASE_OS_SOCKETS_H

#include "trace/base/error.h"

/* A TCP socket that only this machine can reach, as the system's own handle. Port 0 becomes a free one. */
bool rtr_listen_on_loopback(uint16_t *port, intptr_t *listener, rtr_error *error);

#endif
