/* Symbols and lines from ld65's records. */
#include "trace/symbols/ld65.h"

#include "trace/base/os/files.h"

#include <string.h>

typedef struct builder {
    const rtr_symbols_desc *desc;
    const ld65_file *file;
    rtr_symbols *symbols;
    rtr_error *error;
} builder;

/* An NES file's header and tiles are linked at low addresses, though the processor never sees them. */
static bool is_off_the_bus(const builder *build, const ld65_record *segment)
{
    enum { RAM_END = 0x800, CARTRIDGE_START = 0x6000 };
    if (!rtr_symbols_for_console(build->desc, "nes") || !segment->output)
        return false;
    return !segment->start || (segment->start >= RAM_END && segment->start < CARTRIDGE_START);
}

static bool is_compilers_label(const builder *build, const char *name)
{
    return build->symbols->has_c_underscores && *name && strchr("LMS", *name) && strlen(name) == 5 &&
           strspn(name + 1, "0123456789ABCDEF") == 4;
}

static void set_scope(const builder *build, const ld65_record *record, rtr_symbol *symbol)
{
    const ld65_record *parent = ld65_get(build->file, LD65_SYMBOL, record->parent);
    const ld65_record *scope = ld65_get(build->file, LD65_SCOPE, (parent ? parent : record)->scope);
    const ld65_record *module = scope ? ld65_get(build->file, LD65_MODULE, scope->module) : NULL;
    if (parent || scope)
        symbol->scope = (parent ? parent : scope)->name;
    if (module)
        symbol->file = rtr_path_name(module->name);
    symbol->is_local = parent;
    symbol->is_static = true;
}

/* `copy := _memcpy` names a place in another module, whose extent is not known. */
static bool is_in_own_module(const ld65_file *file, const ld65_record *record, uint32_t inside)
{
    const ld65_record *scope = ld65_get(file, LD65_SCOPE, record->scope);
    if (!scope || scope->parent != LD65_ABSENT || !scope->spans.count)
        return true;
    for (uint32_t i = 0; i < scope->spans.count; i++) {
        const ld65_record *span = ld65_nth(file, LD65_SPAN, scope->spans, i);
        if (span && span->segment == record->segment && inside - span->start < span->size)
            return true;
    }
    return false;
}

static rtr_symbol symbol_of(const builder *build, const ld65_record *record)
{
    rtr_symbol symbol = {.name = record->name,
                         .kind = record->is_label ? RTR_SYMBOL_LABEL : RTR_SYMBOL_CONSTANT,
                         .address = record->value,
                         .size = 1,
                         .is_size_guessed = true,
                         .rom_offset = RTR_NO_ROM_OFFSET};
    set_scope(build, record, &symbol);
    const ld65_record *segment = ld65_get(build->file, LD65_SEGMENT, record->segment);
    uint32_t inside = segment ? record->value - segment->start : 0;
    if (!segment || !record->is_label || inside > segment->size)
        return symbol;
    symbol.rom_offset = ld65_rom_offset(build->file, segment, inside);
    symbol.size = is_in_own_module(build->file, record, inside) ? segment->size - inside : 0;
    /* A stated size is that of the label's own line, which for code or a table is only the first of many. */
    if (record->size != LD65_ABSENT && record->size && !segment->output) {
        symbol.size = record->size;
        symbol.is_size_guessed = false;
    }
    if (is_off_the_bus(build, segment))
        symbol.kind = RTR_SYMBOL_CONSTANT;
    return symbol;
}

/* The table's first symbols stand for the records, in their order. */
static bool add_symbols(const builder *build)
{
    const ld65_file *file = build->file;
    for (uint32_t id = 0; id < file->records[LD65_SYMBOL].count; id++) {
        const ld65_record *record = ld65_get(file, LD65_SYMBOL, id);
        rtr_symbol symbol = symbol_of(build, record);
        if (record->value == LD65_ABSENT)
            symbol = (rtr_symbol){.kind = RTR_SYMBOL_BOUNDARY, .address = UINT32_MAX};
        else if (is_compilers_label(build, record->name))
            symbol.kind = RTR_SYMBOL_BOUNDARY;
        if (!rtr_symbols_add(build->symbols, symbol, build->error))
            return false;
    }
    return true;
}

static rtr_symbol *symbol_with_id(const builder *build, uint32_t id)
{
    return id < build->file->records[LD65_SYMBOL].count ? &build->symbols->list.items[id] : NULL;
}

/* C gives a name to the label that the compiler made for a function's static variable. */
static void name_statics(const builder *build)
{
    for (uint32_t id = 0; id < build->file->records[LD65_C_SYMBOL].count; id++) {
        const ld65_record *record = ld65_get(build->file, LD65_C_SYMBOL, id);
        rtr_symbol *symbol = symbol_with_id(build, record->symbol);
        if (symbol && symbol->kind == RTR_SYMBOL_BOUNDARY && *symbol->name) {
            symbol->kind = RTR_SYMBOL_VARIABLE;
            symbol->name = record->name;
            symbol->shown = record->name;
        }
    }
}

/* A .proc is a function. The end of a module's part of a segment ends its last label, for what follows may be a
 * library that has no symbols. */
static bool add_scope(const builder *build, const ld65_record *scope)
{
    rtr_symbol *function = symbol_with_id(build, scope->symbol);
    if (function && function->kind == RTR_SYMBOL_LABEL && scope->size != LD65_ABSENT) {
        function->kind = RTR_SYMBOL_FUNCTION;
        function->size = scope->size;
        function->is_size_guessed = false;
    }
    for (uint32_t i = 0; i < scope->spans.count; i++) {
        const ld65_record *span = ld65_nth(build->file, LD65_SPAN, scope->spans, i);
        const ld65_record *segment = span ? ld65_get(build->file, LD65_SEGMENT, span->segment) : NULL;
        if (!segment || scope->parent != LD65_ABSENT || is_off_the_bus(build, segment))
            continue;
        rtr_symbol end = {.kind = RTR_SYMBOL_BOUNDARY,
                          .address = segment->start + span->start + span->size,
                          .rom_offset = ld65_rom_offset(build->file, segment, span->start + span->size)};
        if (!rtr_symbols_add(build->symbols, end, build->error))
            return false;
    }
    return true;
}

static bool add_line(const builder *build, const ld65_record *line)
{
    const ld65_record *source = ld65_get(build->file, LD65_FILE, line->file);
    for (uint32_t i = 0; source && i < line->spans.count; i++) {
        const ld65_record *span = ld65_nth(build->file, LD65_SPAN, line->spans, i);
        const ld65_record *segment = span ? ld65_get(build->file, LD65_SEGMENT, span->segment) : NULL;
        if (!segment || is_off_the_bus(build, segment))
            continue;
        rtr_line_span made = {.address = segment->start + span->start,
                              .size = span->size,
                              .rom_offset = ld65_rom_offset(build->file, segment, span->start),
                              .file = source->name,
                              .line = line->line,
                              .rank = (line->type != LD65_LINE_MACRO) + (line->type == LD65_LINE_C)};
        if (!RTR_ARRAY_PUSH(build->symbols->lines, made))
            return rtr_fail_memory(build->error);
    }
    return true;
}

/* Some builds link several files, or one with no header, and join them afterwards. */
static bool has_one_output(const ld65_file *file, const rtr_symbols_desc *desc)
{
    enum { NES_HEADER_SIZE = 16, NES_ROM_START = 0x8000 };
    const char *output = NULL;
    for (uint32_t id = 0; id < file->records[LD65_SEGMENT].count; id++) {
        const ld65_record *segment = ld65_get(file, LD65_SEGMENT, id);
        if (!segment->output || !segment->size)
            continue;
        if (output && strcmp(output, segment->output) != 0)
            return false;
        if (rtr_symbols_for_console(desc, "nes") && segment->start >= NES_ROM_START &&
            segment->output_offset < NES_HEADER_SIZE && segment->size > NES_HEADER_SIZE)
            return false;
        output = segment->output;
    }
    return true;
}

static bool build_table(const builder *build)
{
    const ld65_file *file = build->file;
    build->symbols->has_c_underscores = file->records[LD65_C_SYMBOL].count;
    if (!add_symbols(build))
        return false;
    name_statics(build);
    for (uint32_t id = 0; id < file->records[LD65_SCOPE].count; id++)
        if (!add_scope(build, ld65_get(file, LD65_SCOPE, id)))
            return false;
    for (uint32_t id = 0; id < file->records[LD65_LINE].count; id++)
        if (!add_line(build, ld65_get(file, LD65_LINE, id)))
            return false;
    return ld65_add_library(file, build->desc, build->symbols, build->error);
}

bool rtr_read_ld65_debug(const rtr_symbols_desc *desc, rtr_lines *lines, rtr_symbols *symbols, rtr_error *error)
{
    ld65_file file = {0};
    bool ok = ld65_parse(lines, symbols, &file, error);
    file.has_one_output = has_one_output(&file, desc);
    ok = ok && ld65_check_build(&file, desc, error) && build_table(&(builder){desc, &file, symbols, error});
    ld65_free(&file);
    return ok;
}
