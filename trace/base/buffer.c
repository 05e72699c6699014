#include "trace/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool rtr_array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size)
{
    size_t doubled = *capacity ? *capacity * 2 : 16;
    size_t wanted = RTR_MAX(needed, doubled);
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = wanted <= SIZE_MAX / item_size ? realloc(items, wanted * item_size) : NULL;
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = wanted;
    return true;
}

bool rtr_buffer_grow(rtr_buffer *buffer, size_t extra)
{
    if (extra >= SIZE_MAX - buffer->size ||
        !rtr_array_grow(&buffer->data, &buffer->capacity, buffer->size + extra + 1, 1))
        buffer->failed = true;
    return !buffer->failed;
}

void rtr_buffer_free(rtr_buffer *buffer)
{
    free(buffer->data);
    *buffer = (rtr_buffer){0};
}

bool rtr_buffer_check(const rtr_buffer *buffer, rtr_error *error)
{
    return !buffer->failed || rtr_fail_memory(error);
}

void rtr_buffer_put(rtr_buffer *buffer, const void *bytes, size_t size)
{
    uint8_t *room = rtr_buffer_room(buffer, size);
    if (!room || !size)
        return;
    memcpy(room, bytes, size);
    buffer->size += size;
}

void rtr_buffer_put_le(rtr_buffer *buffer, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        rtr_buffer_put_byte(buffer, (uint8_t)(value >> (8 * i)));
}

void rtr_buffer_printf(rtr_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        buffer->failed = true;
        return;
    }
    rtr_buffer_put(buffer, text, (size_t)length + 1);
    free(text);
    if (!buffer->failed)
        buffer->size--;
}
