/* RZIP is "#RZIPv", a version byte and "#", the size of a chunk in 32 bits and of the whole in 64, and then each chunk
 * as its stored size and a zlib stream. RASTATE is that word and a version byte, and then blocks: a name of four
 * letters, a size in 32 bits, and the bytes, padded to a multiple of 8. All numbers are little-endian. */
#include "replay/starts/retroarch.h"

#include "trace/base/reader.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>

#define RZIP_MAGIC "#RZIPv"
#define RASTATE_MAGIC "RASTATE"
#define STATE_BLOCK "MEM "
#define CONTENT_BLOCK "RTRC"
#define END_BLOCK "END "

enum { VERSION = 1, NAME_SIZE = 4, ALIGNMENT = 8 };

static bool take_magic(rtr_reader *file, const char *magic)
{
    const uint8_t *found = rtr_read_bytes(file, strlen(magic));
    return found && memcmp(found, magic, strlen(magic)) == 0;
}

static bool inflate_chunks(rtr_reader chunks, size_t size, rtr_buffer *contents, rtr_error *error)
{
    if (!rtr_buffer_room(contents, size))
        return rtr_fail_memory(error);
    while (contents->size < size) {
        rtr_reader chunk = rtr_read_section(&chunks, rtr_read_le(&chunks, sizeof(uint32_t)));
        if (chunk.failed)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "it is cut short: it unpacks to %zu of its %zu bytes",
                            contents->size, size);
        uLongf made = (uLongf)(size - contents->size);
        if (uncompress(contents->data + contents->size, &made, chunk.next, (uLong)chunk.left) != Z_OK)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "its compressed data is damaged, after byte %zu of %zu",
                            contents->size, size);
        contents->size += made;
    }
    return true;
}

bool rtr_rzip_unwrap(rtr_buffer *file, size_t limit, rtr_error *error)
{
    rtr_reader reader = rtr_reader_of(file->data, file->size);
    if (!take_magic(&reader, RZIP_MAGIC))
        return true;
    unsigned version = rtr_read_byte(&reader);
    rtr_read_bytes(&reader, 1 + sizeof(uint32_t));
    uint64_t size = rtr_read_le(&reader, sizeof(uint64_t));
    if (reader.failed)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "it is cut short, within its RZIP header");
    if (version != VERSION)
        return rtr_fail(error, RTR_ERROR_VERSION,
                        "it is in version %u of RZIP, and this release reads only %d; have RetroArch save it "
                        "without compression",
                        version, VERSION);
    if (size > limit)
        return rtr_fail(error, RTR_ERROR_LIMIT, "it unpacks to %" PRIu64 " bytes, and the limit is %zu", size, limit);
    rtr_buffer contents = {0};
    bool ok = inflate_chunks(reader, (size_t)size, &contents, error);
    rtr_buffer_free(file);
    *file = contents;
    return ok;
}

bool rtr_rastate_unwrap(rtr_buffer *file, char content_hash[RTR_SHA256_TEXT], rtr_error *error)
{
    rtr_reader blocks = rtr_reader_of(file->data, file->size);
    if (!take_magic(&blocks, RASTATE_MAGIC))
        return true;
    unsigned version = rtr_read_byte(&blocks);
    if (version != VERSION && !blocks.failed)
        return rtr_fail(error, RTR_ERROR_VERSION,
                        "it is in version %u of RetroArch's container, and this release reads only %d", version,
                        VERSION);
    rtr_reader state = {0};
    while (!blocks.failed) {
        const uint8_t *name = rtr_read_bytes(&blocks, NAME_SIZE);
        rtr_reader block = rtr_read_section(&blocks, rtr_read_le(&blocks, sizeof(uint32_t)));
        if (block.failed || memcmp(name, END_BLOCK, NAME_SIZE) == 0)
            break;
        if (memcmp(name, STATE_BLOCK, NAME_SIZE) == 0)
            state = block;
        if (memcmp(name, CONTENT_BLOCK, NAME_SIZE) == 0 && block.left == RTR_SHA256_TEXT - 1)
            snprintf(content_hash, RTR_SHA256_TEXT, "%.*s", (int)block.left, (const char *)block.next);
        rtr_read_bytes(&blocks, -block.left % ALIGNMENT);
    }
    if (blocks.failed)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "it is cut short: RetroArch's container has no end");
    if (!state.left)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "RetroArch's container holds no state");
    memmove(file->data, state.next, state.left);
    file->size = state.left;
    return true;
}

static void put_block(rtr_buffer *file, const char *name, const void *bytes, size_t size)
{
    rtr_buffer_put(file, name, NAME_SIZE);
    rtr_buffer_put_le(file, size, sizeof(uint32_t));
    rtr_buffer_put(file, bytes, size);
    rtr_buffer_put_le(file, 0, -size % ALIGNMENT);
}

void rtr_rastate_wrap(const rtr_buffer *state, const char *content_hash, rtr_buffer *file)
{
    rtr_buffer_put(file, RASTATE_MAGIC, strlen(RASTATE_MAGIC));
    rtr_buffer_put_byte(file, VERSION);
    put_block(file, STATE_BLOCK, state->data, state->size);
    put_block(file, CONTENT_BLOCK, content_hash, strlen(content_hash));
    put_block(file, END_BLOCK, "", 0);
}
