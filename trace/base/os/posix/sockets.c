#include "trace/base/os/sockets.h"

#include "trace/base/os/posix/posix.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

bool rtr_listen_on_loopback(uint16_t *port, intptr_t *listener, rtr_error *error)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int made = rtr_posix_tcp_socket();
    if (made >= 0 && setsockopt(made, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(made, (struct sockaddr *)&address, sizeof address) == 0 && listen(made, SOMAXCONN) == 0 &&
        getsockname(made, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0) {
        *port = ntohs(address.sin_port);
        *listener = made;
        return true;
    }
    rtr_fail_errno(error, "cannot serve on port %u", *port);
    if (made >= 0)
        close(made);
    return false;
}

bool rtr_socket_accept(intptr_t listener, intptr_t *connection, rtr_error *error)
{
    int made;
    do
        made = rtr_posix_accept((int)listener);
    while (made < 0 && (errno == EINTR || errno == ECONNABORTED));
    if (made < 0)
        return rtr_fail_errno(error, "cannot take a connection");
    setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    *connection = made;
    return true;
}

bool rtr_socket_is_ready(intptr_t connection)
{
    return poll(&(struct pollfd){.fd = (int)connection, .events = POLLIN}, 1, 0) > 0;
}

size_t rtr_socket_receive(intptr_t connection, void *bytes, size_t size)
{
    ssize_t count;
    do
        count = recv((int)connection, bytes, size, 0);
    while (count < 0 && errno == EINTR);
    return count > 0 ? (size_t)count : 0;
}

bool rtr_socket_send(intptr_t connection, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = send((int)connection, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

void rtr_socket_close(intptr_t handle)
{
    close((int)handle);
}
