#include "trace/base/os/sockets.h"

#include <arpa/inet.h>
#include <unistd.h>

bool rtr_listen_on_loopback(uint16_t *port, intptr_t *listener, rtr_error *error)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int made = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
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
