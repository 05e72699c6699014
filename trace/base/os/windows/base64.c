#include "trace/base/os/base64.h"

#include "trace/base/os/windows/win32.h"

#include <wincrypt.h>

size_t rtr_base64_decode(const char *text, uint8_t *bytes, size_t room)
{
    DWORD size = (DWORD)room;
    return CryptStringToBinaryA(text, 0, CRYPT_STRING_BASE64, bytes, &size, NULL, NULL) ? size : 0;
}

void rtr_base64_encode(const uint8_t *bytes, size_t size, char *text, size_t room)
{
    CryptBinaryToStringA(bytes, (DWORD)size, CRYPT_STRING_BASE64 | CRYPT_STRING_NOCRLF, text, &(DWORD){(DWORD)room});
}
