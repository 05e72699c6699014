#include "engine/psp/devices/sfo.h"

#include <string.h>

enum { MAGIC = 0x46535000, VERSION = 0x0101, HEADER_SIZE = 20, INDEX_ENTRY_SIZE = 16 };

static rtr_reader section(const rtr_buffer *sfo, uint64_t offset, uint64_t size)
{
    rtr_reader reader = rtr_reader_of(sfo->data, sfo->size);
    rtr_read_bytes(&reader, offset);
    return rtr_read_section(&reader, size);
}

rtr_reader psp_sfo_find(const rtr_buffer *sfo, const char *key)
{
    rtr_reader index = rtr_reader_of(sfo->data, sfo->size);
    bool is_sfo = rtr_read_le(&index, 4) == MAGIC;
    rtr_read_le(&index, 4);
    uint64_t keys = rtr_read_le(&index, 4), values = rtr_read_le(&index, 4), count = rtr_read_le(&index, 4);
    for (uint64_t i = 0; is_sfo && i < count && index.left >= INDEX_ENTRY_SIZE; i++) {
        const uint8_t *entry = rtr_read_bytes(&index, INDEX_ENTRY_SIZE);
        rtr_reader name = section(sfo, keys + rtr_load_le(entry, 2), strlen(key) + 1);
        if (!name.failed && memcmp(name.next, key, name.left) == 0)
            return section(sfo, values + rtr_load_le(entry + 12, 4), rtr_load_le(entry + 4, 4));
    }
    return (rtr_reader){.failed = true};
}

void psp_sfo_text(const rtr_buffer *sfo, const char *key, char *text, size_t size)
{
    rtr_reader value = psp_sfo_find(sfo, key);
    if (value.failed)
        return;
    memset(text, 0, size);
    memcpy(text, value.next, strnlen((const char *)value.next, RTR_MIN(value.left, size - 1)));
}

static size_t content_size(const psp_sfo_entry *entry)
{
    return entry->type == PSP_SFO_TEXT ? strnlen(entry->value, entry->capacity - 1) : entry->capacity;
}

static void pad_to(rtr_buffer *sfo, size_t size)
{
    while (sfo->size < size && !sfo->failed)
        rtr_buffer_put_byte(sfo, 0);
}

void psp_sfo_write(const psp_sfo_entry *entries, size_t count, rtr_buffer *sfo)
{
    size_t keys = HEADER_SIZE + count * INDEX_ENTRY_SIZE, values = keys;
    for (size_t i = 0; i < count; i++)
        values += strlen(entries[i].key) + 1;
    values = (values + 3) / 4 * 4;
    uint32_t header[] = {MAGIC, VERSION, (uint32_t)keys, (uint32_t)values, (uint32_t)count};
    for (size_t i = 0; i < RTR_COUNT(header); i++)
        rtr_buffer_put_le(sfo, header[i], 4);
    for (size_t i = 0, key = 0, value = 0; i < count; i++) {
        rtr_buffer_put_le(sfo, key, 2);
        rtr_buffer_put_le(sfo, entries[i].type, 2);
        rtr_buffer_put_le(sfo, content_size(&entries[i]) + (entries[i].type == PSP_SFO_TEXT), 4);
        rtr_buffer_put_le(sfo, entries[i].capacity, 4);
        rtr_buffer_put_le(sfo, value, 4);
        key += strlen(entries[i].key) + 1;
        value += entries[i].capacity;
    }
    for (size_t i = 0; i < count; i++)
        rtr_buffer_put(sfo, entries[i].key, strlen(entries[i].key) + 1);
    pad_to(sfo, values);
    for (size_t i = 0; i < count; i++) {
        rtr_buffer_put(sfo, entries[i].value, content_size(&entries[i]));
        pad_to(sfo, values += entries[i].capacity);
    }
}
