/* Savestates by description: a table names each member of a struct, and that is all it takes to save and load it.
 *
 *     static const psp_field fields[] = {PSP_NUMBER(counter, value), PSP_NUMBERS(counter, history), {0}};
 *
 * A struct is a MessagePack map by member name. A member that the state lacks keeps its value, so members can be added
 * in later versions. A loaded number may be anything, since states come from strangers: check an index where it is
 * used, and refer to objects by their uid. Text always ends in a NUL, and a bool is 0 or 1.
 */
#ifndef RTR_ENGINE_PSP_FIELDS_H
#define RTR_ENGINE_PSP_FIELDS_H

#include "trace/base/pack.h"

typedef enum psp_field_kind {
    PSP_FIELD_NUMBER,
    PSP_FIELD_BOOL,
    PSP_FIELD_TEXT,
    PSP_FIELD_BYTES,
    PSP_FIELD_BUFFER,
    PSP_FIELD_STRUCT,
    PSP_FIELD_HANDLER,
    PSP_FIELD_WAIT_TYPE,
} psp_field_kind;

typedef struct psp_field {
    const char *name;
    psp_field_kind kind;
    size_t offset;
    size_t size;  /* of one element */
    size_t count; /* 0 for what is not an array */
    const struct psp_field *members;
} psp_field;

/* clang-format off */
#define PSP_MEMBER(type, member) (((type *)0)->member)
#define PSP_ONE(kind, type, member, members) \
    {#member, kind, offsetof(type, member), sizeof PSP_MEMBER(type, member), 0, members}
#define PSP_MANY(kind, type, member, members) \
    {#member, kind, offsetof(type, member), sizeof PSP_MEMBER(type, member)[0], \
     RTR_COUNT(PSP_MEMBER(type, member)), members}
/* clang-format on */

/* Integers and enums of any size, and floats by their bits. */
#define PSP_NUMBER(type, member) PSP_ONE(PSP_FIELD_NUMBER, type, member, NULL)
#define PSP_NUMBERS(type, member) PSP_MANY(PSP_FIELD_NUMBER, type, member, NULL)
#define PSP_BOOL(type, member) PSP_ONE(PSP_FIELD_BOOL, type, member, NULL)
#define PSP_TEXT(type, member) PSP_ONE(PSP_FIELD_TEXT, type, member, NULL)   /* char[N] */
#define PSP_BYTES(type, member) PSP_ONE(PSP_FIELD_BYTES, type, member, NULL) /* uint8_t[N] */
/* An rtr_buffer, which is freed with the object or library state that holds it. */
#define PSP_BUFFER(type, member) PSP_ONE(PSP_FIELD_BUFFER, type, member, NULL)
#define PSP_STRUCT(type, member, members) PSP_ONE(PSP_FIELD_STRUCT, type, member, members)
#define PSP_STRUCTS(type, member, members) PSP_MANY(PSP_FIELD_STRUCT, type, member, members)
/* A pointer to a psp_handler that some library lists, or NULL. */
#define PSP_HANDLER(type, member) \
    { \
#member, PSP_FIELD_HANDLER, offsetof(type, member), sizeof(void *), 0, NULL \
    }

/* Each takes NULL for a table with no fields. */
void psp_fields_save(const psp_field *fields, const void *value, msgpack_packer *packer);
bool psp_fields_load(const psp_field *fields, void *value, const msgpack_object *map, rtr_error *error);
void psp_fields_free(const psp_field *fields, void *value);

#endif
