/* Taking fields from bytes that may be cut short. Past the end every read gives 0 and the reader remembers, so a run
 * of reads needs one look at `failed`. */
#ifndef RTR_TRACE_BASE_READER_H
#define RTR_TRACE_BASE_READER_H

#include <retrace/error.h>

typedef struct rtr_reader {
    const uint8_t *next;
    size_t left;
    bool failed;
} rtr_reader;

static inline rtr_reader rtr_reader_of(const void *bytes, size_t size)
{
    return (rtr_reader){.next = bytes, .left = size};
}

/* NULL when fewer are left. */
static inline const uint8_t *rtr_read_bytes(rtr_reader *reader, uint64_t size)
{
    if (size > reader->left) {
        reader->left = 0;
        reader->failed = true;
        return NULL;
    }
    const uint8_t *bytes = reader->next;
    if (size)
        reader->next += size;
    reader->left -= (size_t)size;
    return bytes;
}

static inline rtr_reader rtr_read_section(rtr_reader *reader, uint64_t size)
{
    const uint8_t *bytes = rtr_read_bytes(reader, size);
    return reader->failed ? (rtr_reader){.failed = true} : rtr_reader_of(bytes, (size_t)size);
}

static inline uint8_t rtr_read_byte(rtr_reader *reader)
{
    const uint8_t *byte = rtr_read_bytes(reader, 1);
    return byte ? *byte : 0;
}

static inline uint64_t rtr_load_le(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

static inline uint64_t rtr_read_le(rtr_reader *reader, size_t size)
{
    const uint8_t *bytes = rtr_read_bytes(reader, size);
    return bytes ? rtr_load_le(bytes, size) : 0;
}

static inline uint64_t rtr_read_varint(rtr_reader *reader)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = rtr_read_byte(reader);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    reader->failed = true;
    return 0;
}

#endif
