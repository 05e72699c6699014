/* A variable's members and elements, and the way to one of them. */
#ifndef RTR_TRACE_SYMBOLS_TYPES_H
#define RTR_TRACE_SYMBOLS_TYPES_H

#include "trace/symbols/symbols.h"

enum { RTR_MAX_PATH_POINTERS = 8, RTR_MAX_TYPE_DEPTH = 32 };

typedef enum rtr_type_kind {
    RTR_TYPE_UNKNOWN,
    RTR_TYPE_UNSIGNED,
    RTR_TYPE_SIGNED,
    RTR_TYPE_FLOAT,
    RTR_TYPE_POINTER,
    RTR_TYPE_ARRAY,
    RTR_TYPE_RECORD, /* a struct, union or class */
} rtr_type_kind;

typedef struct rtr_type {
    rtr_type_kind kind;
    uint32_t size;
    uint32_t count;        /* of an array's elements; 0 when it is not stated */
    rtr_type_id target;    /* an element, or what is pointed to */
    uint64_t first_member; /* for rtr_symbols_next_member */
} rtr_type;

typedef struct rtr_member {
    const char *name; /* NULL for a base class or an anonymous struct, whose members count as the record's own */
    rtr_type_id type;
    uint32_t offset;
    unsigned bit;       /* the lowest of a bit-field, in the byte at the offset */
    unsigned bit_count; /* 0 for other members */
} rtr_member;

rtr_type rtr_symbols_type(const rtr_symbols *symbols, rtr_type_id id);
/* Gives the member at the cursor and moves it on. False past the last. */
bool rtr_symbols_next_member(const rtr_symbols *symbols, uint64_t *cursor, rtr_member *member);

/* Of the innermost member or element that holds a byte. */
rtr_type_kind rtr_symbols_kind_at(const rtr_symbols *symbols, uint32_t address);

/* What a text such as `level->enemies[2].x` leads to. */
typedef struct rtr_variable {
    const rtr_symbol *symbol;
    /* The first pointer's address, and then each one's offset from where the one before points. */
    uint32_t pointers[RTR_MAX_PATH_POINTERS];
    size_t pointer_count;
    unsigned pointer_size;
    uint32_t address; /* after pointers, the offset from the last */
    uint32_t size;
    bool is_size_guessed;
    bool is_big_endian;
    rtr_type_id type;
    rtr_type_kind kind;
    unsigned bit;
    unsigned bit_count;
} rtr_variable;

/* Whether a text begins as a name does, and so not as a number. */
bool rtr_is_name(const char *text);
/* Reads `*`, a name, and any `.member`, `->member` and `[index]`, and moves the text past them. */
bool rtr_symbols_follow(const rtr_symbols *symbols, const char **text, rtr_variable *variable, rtr_error *error);

#endif
