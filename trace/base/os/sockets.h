#ifndef RTR_TRACE_BASE_OS_SOCKETS_H
#define RTR_TRACE_BASE_OS_SOCKETS_H

#include "trace/base/error.h"

/* A TCP socket that only this machine can reach, as the system's own handle. Port 0 becomes a free one. */
bool rtr_listen_on_loopback(uint16_t *port, intptr_t *listener, rtr_error *error);
/* Waits for a connection, on which what is sent goes at once. */
bool rtr_socket_accept(intptr_t listener, intptr_t *connection, rtr_error *error);
/* Whether receiving would not wait. */
bool rtr_socket_is_ready(intptr_t connection);
/* Waits for some bytes, and gives how many: 0 when the other side has gone, which makes sending fail too. */
size_t rtr_socket_receive(intptr_t connection, void *bytes, size_t size);
bool rtr_socket_send(intptr_t connection, const void *bytes, size_t size);
void rtr_socket_close(intptr_t handle);

#endif
