/* The records of what ld65 writes for --dbgfile. Each has an id, by which the others refer to it. */
#ifndef RTR_TRACE_SYMBOLS_LD65_H
#define RTR_TRACE_SYMBOLS_LD65_H

#include "trace/symbols/table.h"

#define LD65_ABSENT UINT32_MAX

typedef enum ld65_kind {
    LD65_C_SYMBOL,
    LD65_FILE,
    LD65_LINE,
    LD65_MODULE,
    LD65_SCOPE,
    LD65_SEGMENT,
    LD65_SPAN,
    LD65_SYMBOL,
    LD65_KIND_COUNT,
} ld65_kind;

/* What a line's `type` means. */
enum { LD65_LINE_ASSEMBLY, LD65_LINE_C, LD65_LINE_MACRO };

/* A run of ld65_file.ids. */
typedef struct ld65_ids {
    uint32_t first;
    uint32_t count;
} ld65_ids;

typedef struct ld65_record {
    const char *name;
    const char *output; /* the file that a segment was written to */
    uint32_t file, line, module, scope, parent, segment, symbol, exported, start, size, value, output_offset, type;
    bool is_label;
    ld65_ids spans;
    ld65_ids references; /* the lines that use a symbol */
} ld65_record;

typedef struct ld65_file {
    RTR_ARRAY(ld65_record) records[LD65_KIND_COUNT];
    RTR_ARRAY(uint32_t) ids;
    bool has_one_output; /* so that its offsets are the content's */
} ld65_file;

/* NULL when there is none. */
static inline const ld65_record *ld65_get(const ld65_file *file, ld65_kind kind, uint32_t id)
{
    return id < file->records[kind].count ? &file->records[kind].items[id] : NULL;
}

static inline const ld65_record *ld65_nth(const ld65_file *file, ld65_kind kind, ld65_ids ids, uint32_t index)
{
    return ld65_get(file, kind, file->ids.items[ids.first + index]);
}

/* Where the content has the byte so far into a segment, which may be NULL. */
static inline uint32_t ld65_rom_offset(const ld65_file *file, const ld65_record *segment, uint32_t inside)
{
    if (!segment || !file->has_one_output || segment->output_offset == LD65_ABSENT)
        return RTR_NO_ROM_OFFSET;
    return segment->output_offset + inside;
}

/* From the line that the reader is at. Texts are kept in the table. Free the file either way. */
bool ld65_parse(rtr_lines *lines, rtr_symbols *symbols, ld65_file *file, rtr_error *error);
void ld65_free(ld65_file *file);
bool ld65_check_build(const ld65_file *file, const rtr_symbols_desc *desc, rtr_error *error);
/* After that check. */
bool ld65_add_library(const ld65_file *file, const rtr_symbols_desc *desc, rtr_symbols *symbols, rtr_error *error);

#endif
