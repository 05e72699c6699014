/* Each system has these, under a name of its own. */
#ifndef RTR_TRACE_BASE_OS_BASE64_H
#define RTR_TRACE_BASE_OS_BASE64_H

#include <stddef.h>
#include <stdint.h>

/* Gives the number of bytes; 0 for text that is malformed or does not fit. */
size_t rtr_base64_decode(const char *text, uint8_t *bytes, size_t room);
/* The room must hold four letters for each three bytes, and a NUL. */
void rtr_base64_encode(const uint8_t *bytes, size_t size, char *text, size_t room);

#endif
