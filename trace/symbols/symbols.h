/* The names, types and source lines of one build of a program.
 *
 * Addresses here are the program's own, on the console's bus and after loading. trace/query/names.h joins them to a
 * trace, and replay/symbols.h finds the file. One thread uses a table at a time, and texts last as long as it does. */
#ifndef RTR_TRACE_SYMBOLS_SYMBOLS_H
#define RTR_TRACE_SYMBOLS_SYMBOLS_H

#include "trace/base/buffer.h"

#define RTR_NO_ROM_OFFSET UINT32_MAX

enum { RTR_NAME_TEXT = 160, RTR_MAX_INLINED = 32 };

typedef struct rtr_symbols rtr_symbols;

typedef struct rtr_symbols_desc {
    const char *name; /* for messages */
    const uint8_t *bytes;
    size_t size;
    const char *console; /* as in trace/model/consoles.c; may be NULL */
    /* The game's file, if it is at hand. Symbols that do not fit it are refused. */
    const char *content_name;
    const uint8_t *content;
    size_t content_size;
} rtr_symbols_desc;

/* The format is told from the bytes, which are not kept. RTR_ERROR_UNSUPPORTED when they are of none. */
bool rtr_symbols_read(const rtr_symbols_desc *desc, rtr_symbols **symbols, rtr_error *error);
void rtr_symbols_free(rtr_symbols *symbols);

/* A type in the DWARF, or for an array one of its rows. The zero value is no type. */
typedef struct rtr_type_id {
    uint64_t entry;
    unsigned dimension;
} rtr_type_id;

typedef enum rtr_symbol_kind {
    RTR_SYMBOL_LABEL, /* code or data: the file does not say */
    RTR_SYMBOL_FUNCTION,
    RTR_SYMBOL_VARIABLE,
    RTR_SYMBOL_CONSTANT, /* a number that may be an address, so no address is named after it */
    RTR_SYMBOL_BOUNDARY, /* has no name, and only ends the label before it */
} rtr_symbol_kind;

typedef struct rtr_symbol {
    const char *name;
    const char *shown; /* without the underscore that cc65 adds */
    const char *scope; /* the function, namespace or assembler scope around it, or "" */
    const char *file;  /* the name of its source or object file, or "" */
    rtr_symbol_kind kind;
    uint32_t address;
    uint32_t size;
    bool is_size_guessed; /* it is only the distance to the next label */
    bool is_local;        /* a label inside a routine or variable, which keeps its name for those bytes */
    bool is_static;
    uint32_t rom_offset; /* where the content has its first byte, or RTR_NO_ROM_OFFSET */
    rtr_type_id type;
    uint64_t function_entry; /* in the DWARF, or 0 */
} rtr_symbol;

/* By rising address. */
const rtr_symbol *rtr_symbols_all(const rtr_symbols *symbols, size_t *count);
/* NAME, or QUALIFIER::NAME with a scope or file. A name that is unknown or ambiguous fails, listing the near ones. */
bool rtr_symbols_find(const rtr_symbols *symbols, const char *name, const rtr_symbol **symbol, rtr_error *error);
bool rtr_symbols_have(const rtr_symbols *symbols, const char *name);
/* The shortest text by which rtr_symbols_find gives it. */
const char *rtr_symbols_unique_name(const rtr_symbols *symbols, const rtr_symbol *symbol, char text[RTR_NAME_TEXT]);

/* What holds the byte at an address, or NULL. `rom_offset` is where the content's file has that byte, counting any
 * header, and so tells the bank. With RTR_NO_ROM_OFFSET, an address that several banks share has no answer. */
const rtr_symbol *rtr_symbols_at(const rtr_symbols *symbols, uint32_t address, uint32_t rom_offset);
/* Such as "health", "buffer+3" or "enemies[2].x", for a value of so many bytes. False when nothing is there. */
bool rtr_symbols_name_address(const rtr_symbols *symbols, uint32_t address, uint32_t size, char text[RTR_NAME_TEXT]);

typedef struct rtr_source_line {
    const char *function; /* may be NULL */
    const char *file;     /* NULL when there is no line */
    unsigned line;
} rtr_source_line;

/* The innermost first: each after it is the call that the one before was inlined at. Gives how many, perhaps 0.
 * `symbols` may be NULL. For a caller's line, ask about an address inside its call instruction. */
size_t rtr_symbols_source(const rtr_symbols *symbols, uint32_t address, uint32_t rom_offset,
                          rtr_source_line lines[RTR_MAX_INLINED]);

#endif
