/* Memory for machine code that is made while the program runs. The same bytes lie at two addresses, so that no address
 * is both writable and executable, and changing code needs no system call. */
#ifndef RTR_TRACE_BASE_OS_CODE_MEMORY_H
#define RTR_TRACE_BASE_OS_CODE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rtr_code_memory {
    uint8_t *writable;
    const uint8_t *executable;
    size_t size;
} rtr_code_memory;

/* False if the system refuses, as some do by policy. The size is a multiple of 64 KiB. */
bool rtr_code_memory_open(size_t size, rtr_code_memory *memory);
void rtr_code_memory_close(rtr_code_memory *memory);

#endif
