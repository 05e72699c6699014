#include "engine/psp/fields.h"

#include "engine/psp/kernel/waits.h"
#include "trace/base/reader.h"

static bool is_named(const msgpack_object *object, const char *name)
{
    return object->type == MSGPACK_OBJECT_STR && object->via.str.size == strlen(name) &&
           memcmp(object->via.str.ptr, name, object->via.str.size) == 0;
}

static void save_one(const psp_field *field, const void *value, msgpack_packer *packer)
{
    const rtr_buffer *buffer = value;
    const psp_handler *const *handler = value;
    const psp_wait_type *const *wait_type = value;
    switch (field->kind) {
    case PSP_FIELD_NUMBER:
    case PSP_FIELD_BOOL:
        msgpack_pack_uint64(packer, rtr_load_le(value, field->size));
        break;
    case PSP_FIELD_TEXT: /* as bytes, since a guest's text need not be UTF-8 */
        msgpack_pack_bin_with_body(packer, value, strlen(value));
        break;
    case PSP_FIELD_BYTES:
        msgpack_pack_bin_with_body(packer, value, field->size);
        break;
    case PSP_FIELD_BUFFER:
        msgpack_pack_bin_with_body(packer, buffer->data, buffer->size);
        break;
    case PSP_FIELD_STRUCT:
        psp_fields_save(field->members, value, packer);
        break;
    case PSP_FIELD_HANDLER:
        rtr_pack_text(packer, *handler ? (*handler)->name : "");
        break;
    case PSP_FIELD_WAIT_TYPE:
        rtr_pack_text(packer, (*wait_type)->name);
        break;
    }
}

void psp_fields_save(const psp_field *fields, const void *value, msgpack_packer *packer)
{
    size_t count = 0;
    while (fields && fields[count].name)
        count++;
    msgpack_pack_map(packer, count);
    for (const psp_field *field = fields; count--; field++) {
        rtr_pack_text(packer, field->name);
        if (field->count)
            msgpack_pack_array(packer, field->count);
        for (size_t i = 0; i < RTR_MAX(field->count, 1); i++)
            save_one(field, (const uint8_t *)value + field->offset + i * field->size, packer);
    }
}

static bool load_handler(const msgpack_object *saved, const psp_handler **handler)
{
    *handler = NULL;
    for (const psp_library *const *library = psp_libraries; *library; library++)
        for (const psp_handler *const *known = (*library)->handlers; known && *known; known++)
            if (is_named(saved, (*known)->name))
                *handler = *known;
    return *handler || is_named(saved, "");
}

static bool load_wait_type(const msgpack_object *saved, const psp_wait_type **type)
{
    *type = NULL;
    for (const psp_library *const *library = psp_libraries; *library; library++)
        for (const psp_wait_type *const *known = (*library)->wait_types; known && *known; known++)
            if (is_named(saved, (*known)->name))
                *type = *known;
    return *type;
}

static bool load_plain(const psp_field *field, void *value, const msgpack_object *saved)
{
    const msgpack_object_bin *bytes = rtr_unpack_bin(saved);
    uint64_t number;
    switch (field->kind) {
    case PSP_FIELD_NUMBER:
    case PSP_FIELD_BOOL:
        if (!rtr_unpack_uint(saved, &number) || (field->kind == PSP_FIELD_BOOL && number > 1))
            return false;
        memcpy(value, &number, field->size);
        return rtr_load_le(value, field->size) == number;
    case PSP_FIELD_TEXT:
    case PSP_FIELD_BYTES:
        if (!bytes || (field->kind == PSP_FIELD_TEXT ? bytes->size >= field->size : bytes->size != field->size))
            return false;
        memset(value, 0, field->size);
        memcpy(value, bytes->ptr, bytes->size);
        return true;
    case PSP_FIELD_BUFFER:
        rtr_buffer_free(value);
        if (bytes)
            rtr_buffer_put(value, bytes->ptr, bytes->size);
        return bytes && !((rtr_buffer *)value)->failed;
    case PSP_FIELD_HANDLER:
        return load_handler(saved, value);
    default:
        return load_wait_type(saved, value);
    }
}

static bool load_field(const psp_field *field, uint8_t *value, const msgpack_object *saved, rtr_error *error)
{
    const msgpack_object_array *items = rtr_unpack_array(saved);
    if (field->count && (!items || items->size != field->count))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "expected %zu values", field->count);
    for (size_t i = 0; i < RTR_MAX(field->count, 1); i++, value += field->size) {
        const msgpack_object *item = field->count ? &items->ptr[i] : saved;
        if (field->kind == PSP_FIELD_STRUCT) {
            if (!psp_fields_load(field->members, value, item, error))
                return false;
        } else if (!load_plain(field, value, item)) {
            return rtr_fail(error, RTR_ERROR_DAMAGED, "not a value that it can have");
        }
    }
    return true;
}

bool psp_fields_load(const psp_field *fields, void *value, const msgpack_object *map, rtr_error *error)
{
    if (map && map->type != MSGPACK_OBJECT_MAP)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "expected a map");
    for (const psp_field *field = fields; field && field->name; field++) {
        const msgpack_object *saved = rtr_unpack_field(map, field->name);
        if (!saved && field->kind == PSP_FIELD_WAIT_TYPE)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "%s is missing", field->name);
        if (saved && !load_field(field, (uint8_t *)value + field->offset, saved, error))
            return rtr_fail_in(error, "%s", field->name);
    }
    return true;
}

void psp_fields_free(const psp_field *fields, void *value)
{
    for (const psp_field *field = fields; field && field->name; field++) {
        uint8_t *member = (uint8_t *)value + field->offset;
        if (field->kind == PSP_FIELD_BUFFER)
            rtr_buffer_free((void *)member);
        for (size_t i = 0; field->kind == PSP_FIELD_STRUCT && i < RTR_MAX(field->count, 1); i++)
            psp_fields_free(field->members, member + i * field->size);
    }
}
