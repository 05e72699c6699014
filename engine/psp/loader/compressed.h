/* Homebrew is often packed: it has the header of an encrypted executable, and then an ELF that is only gzipped. The
 * layout is from psp-cfw-sdk's pspgz.py. */
#ifndef RTR_ENGINE_PSP_LOADER_COMPRESSED_H
#define RTR_ENGINE_PSP_LOADER_COMPRESSED_H

#include "trace/base/buffer.h"

bool psp_is_compressed(const uint8_t *bytes, size_t size);
/* Fills an empty buffer, which the caller frees even after a failure. */
bool psp_decompress(const uint8_t *bytes, size_t size, rtr_buffer *elf, rtr_error *error);

#endif
