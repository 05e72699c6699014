#include "trace/base/pack.h"

#include "trace/base/reader.h"
#include "trace/base/text.h"

static int append(void *buffer, const char *bytes, size_t size)
{
    rtr_buffer_put(buffer, bytes, size);
    return 0;
}

msgpack_packer rtr_packer(rtr_buffer *buffer)
{
    return (msgpack_packer){.data = buffer, .callback = append};
}

void rtr_pack_text(msgpack_packer *packer, const char *text)
{
    msgpack_pack_str_with_body(packer, text, strlen(text));
}

static uint64_t read_big_endian(rtr_reader *reader, size_t size)
{
    return __builtin_bswap64(rtr_read_le(reader, size)) >> (64 - 8 * size);
}

/* Steps over one value's own bytes, and gives the number of values that it contains. */
static uint64_t skip_value(rtr_reader *reader)
{
    unsigned tag = rtr_read_byte(reader);
    uint64_t payload = 0;
    if (tag >= 0x80 && tag <= 0x9f)
        return (tag & 15) * (tag < 0x90 ? 2U : 1U);
    if (tag >= 0xdc && tag <= 0xdf)
        return read_big_endian(reader, tag & 1 ? 4 : 2) * (tag >= 0xde ? 2 : 1);
    if (tag >= 0xa0 && tag <= 0xbf)
        payload = tag & 31;
    else if (tag >= 0xc4 && tag <= 0xc9)
        payload = read_big_endian(reader, 1U << (tag - 0xc4) % 3) + (tag >= 0xc7);
    else if (tag >= 0xca && tag <= 0xd3)
        payload = 1U << (tag & 3);
    else if (tag >= 0xd4 && tag <= 0xd8)
        payload = 1 + (1U << (tag - 0xd4));
    else if (tag >= 0xd9 && tag <= 0xdb)
        payload = read_big_endian(reader, 1U << (tag - 0xd9));
    rtr_read_bytes(reader, payload);
    return 0;
}

rtr_reader rtr_unpack_take(rtr_reader *reader)
{
    rtr_reader start = *reader;
    for (uint64_t awaited = 1; awaited && !reader->failed; awaited--)
        awaited += skip_value(reader);
    return rtr_reader_of(start.next, reader->failed ? 0 : start.left - reader->left);
}

/* msgpack-c allocates for the count that an array claims before it reads an element, so five bytes could ask for
 * 100 GB. Walking the framing first proves that every claimed element is there. */
static bool is_one_whole_value(const void *bytes, size_t size)
{
    rtr_reader reader = rtr_reader_of(bytes, size);
    return size && rtr_unpack_take(&reader).left == size;
}

bool rtr_unpack(const void *bytes, size_t size, msgpack_unpacked *message, rtr_error *error)
{
    msgpack_unpacked_init(message);
    if (is_one_whole_value(bytes, size) && msgpack_unpack_next(message, bytes, size, NULL) == MSGPACK_UNPACK_SUCCESS)
        return true;
    msgpack_unpacked_destroy(message);
    return rtr_fail(error, RTR_ERROR_DAMAGED, "the MessagePack data is malformed or cut short");
}

const msgpack_object *rtr_unpack_field(const msgpack_object *map, const char *key)
{
    if (!map || map->type != MSGPACK_OBJECT_MAP)
        return NULL;
    size_t length = strlen(key);
    for (uint32_t i = 0; i < map->via.map.size; i++) {
        const msgpack_object_kv *pair = &map->via.map.ptr[i];
        if (pair->key.type == MSGPACK_OBJECT_STR && pair->key.via.str.size == length &&
            memcmp(pair->key.via.str.ptr, key, length) == 0)
            return &pair->val;
    }
    return NULL;
}

const msgpack_object_array *rtr_unpack_array(const msgpack_object *object)
{
    return object && object->type == MSGPACK_OBJECT_ARRAY ? &object->via.array : NULL;
}

const msgpack_object *rtr_unpack_item(const msgpack_object *array, size_t index)
{
    const msgpack_object_array *items = rtr_unpack_array(array);
    return items && index < items->size ? &items->ptr[index] : NULL;
}

const msgpack_object_bin *rtr_unpack_bin(const msgpack_object *object)
{
    return object && object->type == MSGPACK_OBJECT_BIN ? &object->via.bin : NULL;
}

bool rtr_unpack_uint(const msgpack_object *object, uint64_t *value)
{
    if (!object || object->type != MSGPACK_OBJECT_POSITIVE_INTEGER)
        return false;
    *value = object->via.u64;
    return true;
}

bool rtr_unpack_u32(const msgpack_object *array, size_t index, uint32_t *value)
{
    uint64_t wide = 0;
    bool ok = rtr_unpack_uint(rtr_unpack_item(array, index), &wide) && wide <= UINT32_MAX;
    *value = (uint32_t)wide;
    return ok;
}

char *rtr_unpack_text(const msgpack_object *object)
{
    if (!object || object->type != MSGPACK_OBJECT_STR)
        return NULL;
    const msgpack_object_str *text = &object->via.str;
    if (memchr(text->ptr, 0, text->size) || !rtr_text_is_utf8(text->ptr, text->size))
        return NULL;
    return strndup(text->ptr, text->size);
}
