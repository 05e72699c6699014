#include "trace/base/os/sockets.h"

#include "trace/base/os/windows/win32.h"

#include <winsock2.h>

static int part_of(size_t size)
{
    return (int)RTR_MIN(size, (size_t)INT32_MAX);
}

/* Here SO_REUSEADDR would share a port that is in use, and one that was just closed is free without it. */
bool rtr_listen_on_loopback(uint16_t *port, intptr_t *listener, rtr_error *error)
{
    WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    SOCKET made = WSASocketW(AF_INET, SOCK_STREAM, 0, NULL, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (made != INVALID_SOCKET && bind(made, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(made, SOMAXCONN) == 0 && getsockname(made, (struct sockaddr *)&address, &(int){sizeof address}) == 0) {
        *port = ntohs(address.sin_port);
        *listener = (intptr_t)made;
        return true;
    }
    rtr_windows_fail();
    rtr_fail_errno(error, "cannot serve on port %u", *port);
    if (made != INVALID_SOCKET)
        closesocket(made);
    return false;
}

bool rtr_socket_accept(intptr_t listener, intptr_t *connection, rtr_error *error)
{
    SOCKET made;
    do
        made = accept((SOCKET)listener, NULL, NULL);
    while (made == INVALID_SOCKET && WSAGetLastError() == WSAECONNRESET);
    if (made == INVALID_SOCKET)
        return rtr_windows_fail() || rtr_fail_errno(error, "cannot take a connection");
    setsockopt(made, IPPROTO_TCP, TCP_NODELAY, (const char *)&(int){1}, sizeof(int));
    *connection = (intptr_t)made;
    return true;
}

bool rtr_socket_is_ready(intptr_t connection)
{
    return WSAPoll(&(WSAPOLLFD){.fd = (SOCKET)connection, .events = POLLRDNORM}, 1, 0) > 0;
}

size_t rtr_socket_receive(intptr_t connection, void *bytes, size_t size)
{
    int count = recv((SOCKET)connection, bytes, part_of(size), 0);
    return count > 0 ? (size_t)count : 0;
}

bool rtr_socket_send(intptr_t connection, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        int count = send((SOCKET)connection, (const char *)bytes + done, part_of(size - done), 0);
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

void rtr_socket_close(intptr_t handle)
{
    closesocket((SOCKET)handle);
}
