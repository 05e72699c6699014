/* Growing bytes and growing arrays. The zero value of each is empty.
 *
 * A buffer remembers a failed allocation, so a run of appends needs one rtr_buffer_check at its end. */
#ifndef RTR_TRACE_BASE_BUFFER_H
#define RTR_TRACE_BASE_BUFFER_H

#include "trace/base/error.h"

typedef struct rtr_buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed;
} rtr_buffer;

enum { RTR_VARINT_MAX = 10 };

void rtr_buffer_free(rtr_buffer *buffer);
bool rtr_buffer_check(const rtr_buffer *buffer, rtr_error *error);
bool rtr_buffer_grow(rtr_buffer *buffer, size_t extra);

/* Room for this many more bytes, or NULL. The caller adds what it wrote to the size. */
static inline uint8_t *rtr_buffer_room(rtr_buffer *buffer, size_t extra)
{
    if (extra >= buffer->capacity - buffer->size && !rtr_buffer_grow(buffer, extra))
        return NULL;
    return buffer->data + buffer->size;
}

void rtr_buffer_put(rtr_buffer *buffer, const void *bytes, size_t size);
/* The low bytes of a value, least significant first. */
void rtr_buffer_put_le(rtr_buffer *buffer, uint64_t value, size_t size);
/* Leaves a NUL after the text, outside the size. */
RTR_PRINTF(2) void rtr_buffer_printf(rtr_buffer *buffer, const char *format, ...);

static inline void rtr_buffer_put_byte(rtr_buffer *buffer, uint8_t byte)
{
    if (rtr_buffer_room(buffer, 1))
        buffer->data[buffer->size++] = byte;
}

/* LEB128: seven bits a byte, least significant first. Returns the end of what it wrote. */
static inline uint8_t *rtr_varint_write(uint8_t *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

static inline void rtr_buffer_put_varint(rtr_buffer *buffer, uint64_t value)
{
    uint8_t *room = rtr_buffer_room(buffer, RTR_VARINT_MAX);
    if (room)
        buffer->size = (size_t)(rtr_varint_write(room, value) - buffer->data);
}

/* Folds the sign into bit 0, so that small negative numbers make short varints. */
static inline uint64_t rtr_zigzag(int64_t value)
{
    return ((uint64_t)value << 1) ^ (value < 0 ? UINT64_MAX : 0);
}

static inline int64_t rtr_unzigzag(uint64_t value)
{
    return (int64_t)((value >> 1) ^ (value & 1 ? UINT64_MAX : 0));
}

#define RTR_ARRAY(type) \
    struct { \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */ \
        size_t count; \
        size_t capacity; \
    }

/* An empty array's items may be NULL, to which C lets nothing be added, not even 0. */
#define RTR_ARRAY_END(array) ((array).count ? (array).items + (array).count : (array).items)

bool rtr_array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size);

/* Both give false when memory runs out. Release an array with free(array.items). */
#define RTR_ARRAY_RESERVE(array, needed) \
    ((needed) <= (array).capacity || \
     rtr_array_grow(&(array).items, &(array).capacity, (needed), sizeof(array).items[0]))
#define RTR_ARRAY_PUSH(array, ...) \
    (RTR_ARRAY_RESERVE(array, (array).count + 1) && ((array).items[(array).count] = (__VA_ARGS__), ++(array).count))

#endif
