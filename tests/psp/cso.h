#ifndef RTR_TESTS_PSP_CSO_H
#define RTR_TESTS_PSP_CSO_H

#include "trace/base/buffer.h"

/* Every sixteenth block is stored as it is. */
rtr_buffer compress_iso(const uint8_t *iso, size_t size);

#endif
