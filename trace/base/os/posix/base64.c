#include "trace/base/os/base64.h"

#include <resolv.h>

size_t rtr_base64_decode(const char *text, uint8_t *bytes, size_t room)
{
    int size = b64_pton(text, bytes, room);
    return size < 0 ? 0 : (size_t)size;
}

void rtr_base64_encode(const uint8_t *bytes, size_t size, char *text, size_t room)
{
    b64_ntop(bytes, size, text, room);
}
