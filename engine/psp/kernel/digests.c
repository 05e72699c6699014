/* MD5 and SHA-1. The state of a digest made in parts is in guest memory. */
#include "engine/psp/psp.h"

#include <md5.h>
#include <sha1.h>

enum { BLOCK_SIZE = 64, CYCLES_PER_BYTE = 16 };

/* The same for both, with one word to spare in MD5's. */
typedef struct guest_context {
    uint32_t state[5];
    uint16_t pending;
    uint16_t finished;
    uint64_t length;
    uint8_t block[BLOCK_SIZE];
} guest_context;

/* libmd's two contexts have the same members, but are different types. */
#define DIGEST(name, NAME) \
    static NAME##_CTX read_##name(psp_machine *psp, uint32_t address) \
    { \
        guest_context guest; \
        psp_read(psp, address, &guest, sizeof guest); \
        NAME##_CTX context = {.count = guest.length * 8}; \
        memcpy(context.state, guest.state, sizeof context.state); \
        memcpy(context.buffer, guest.block, BLOCK_SIZE); \
        return context; \
    } \
    static uint32_t write_##name(psp_machine *psp, uint32_t address, const NAME##_CTX *context) \
    { \
        guest_context guest = {.pending = context->count / 8 % BLOCK_SIZE, .length = context->count / 8}; \
        memcpy(guest.state, context->state, sizeof context->state); \
        memcpy(guest.block, context->buffer, guest.pending); \
        psp_write(psp, address, &guest, sizeof guest); \
        return 0; \
    } \
    static void feed_##name(psp_machine *psp, NAME##_CTX *context, uint32_t address, uint32_t size) \
    { \
        const uint8_t *bytes = psp_readable(psp, address, size); \
        if (bytes) \
            NAME##Update(context, bytes, size); \
        psp->cycles += (uint64_t)size * CYCLES_PER_BYTE; \
    } \
    static uint32_t deliver_##name(psp_machine *psp, NAME##_CTX *context, uint32_t address) \
    { \
        uint8_t digest[NAME##_DIGEST_LENGTH]; \
        NAME##Final(digest, context); \
        psp_write(psp, address, digest, sizeof digest); \
        return 0; \
    } \
    static uint32_t begin_##name(psp_machine *psp, uint32_t address) \
    { \
        NAME##_CTX context; \
        NAME##Init(&context); \
        return write_##name(psp, address, &context); \
    } \
    static uint32_t update_##name(psp_machine *psp, uint32_t address, uint32_t data, uint32_t size) \
    { \
        NAME##_CTX context = read_##name(psp, address); \
        feed_##name(psp, &context, data, size); \
        return write_##name(psp, address, &context); \
    } \
    static uint32_t finish_##name(psp_machine *psp, uint32_t address, uint32_t digest_address) \
    { \
        NAME##_CTX context = read_##name(psp, address); \
        return deliver_##name(psp, &context, digest_address); \
    } \
    static uint32_t digest_##name(psp_machine *psp, uint32_t data, uint32_t size, uint32_t digest_address) \
    { \
        NAME##_CTX context; \
        NAME##Init(&context); \
        feed_##name(psp, &context, data, size); \
        return deliver_##name(psp, &context, digest_address); \
    }

DIGEST(md5, MD5)
DIGEST(sha1, SHA1)

static const psp_function functions[] = {
    {"sceKernelUtilsMd5BlockInit", PSP_RUN(begin_md5), 1, 0, 0},
    {"sceKernelUtilsMd5BlockUpdate", PSP_RUN(update_md5), 3, 0, 0},
    {"sceKernelUtilsMd5BlockResult", PSP_RUN(finish_md5), 2, 0, 0},
    {"sceKernelUtilsMd5Digest", PSP_RUN(digest_md5), 3, 0, 0},
    {"sceMd5BlockInit", PSP_RUN(begin_md5), 1, 0, 0},
    {"sceMd5BlockUpdate", PSP_RUN(update_md5), 3, 0, 0},
    {"sceMd5BlockResult", PSP_RUN(finish_md5), 2, 0, 0},
    {"sceMd5Digest", PSP_RUN(digest_md5), 3, 0, 0},
    {"sceKernelUtilsSha1BlockInit", PSP_RUN(begin_sha1), 1, 0, 0},
    {"sceKernelUtilsSha1BlockUpdate", PSP_RUN(update_sha1), 3, 0, 0},
    {"sceKernelUtilsSha1BlockResult", PSP_RUN(finish_sha1), 2, 0, 0},
    {"sceKernelUtilsSha1Digest", PSP_RUN(digest_sha1), 3, 0, 0},
    {0},
};

const psp_library psp_digests_library = {.name = "digests", .functions = functions};
