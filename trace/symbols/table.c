/* Building a table, and telling a file's format. */
#include "trace/symbols/table.h"

#include "trace/base/elf32.h"
#include "trace/base/reader.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define MIPS_SEGMENT_BITS 0xe0000000U

const char *rtr_symbols_keep(rtr_symbols *symbols, const char *text, rtr_error *error)
{
    char *copy = strdup(text);
    return rtr_words_add(&symbols->texts, copy, error) ? copy : NULL;
}

bool rtr_symbols_add(rtr_symbols *symbols, rtr_symbol symbol, rtr_error *error)
{
    symbol.name = symbol.name ? rtr_symbols_keep(symbols, symbol.name, error) : "";
    if (!symbol.name)
        return false;
    symbol.shown = symbol.name;
    symbol.scope = symbol.scope ? symbol.scope : "";
    symbol.file = symbol.file ? symbol.file : "";
    return RTR_ARRAY_PUSH(symbols->list, symbol) || rtr_fail_memory(error);
}

bool rtr_symbols_for_console(const rtr_symbols_desc *desc, const char *console)
{
    return desc->console && strcmp(desc->console, console) == 0;
}

bool rtr_content_starts_with(const rtr_symbols_desc *desc, const char *magic, size_t least_size)
{
    return desc->content_size >= least_size && memcmp(desc->content, magic, strlen(magic)) == 0;
}

bool rtr_symbols_fail_other_build(const rtr_symbols_desc *desc, rtr_error *error, const char *why, ...)
{
    char reason[sizeof error->message];
    va_list arguments;
    va_start(arguments, why);
    vsnprintf(reason, sizeof reason, why, arguments);
    va_end(arguments);
    return rtr_fail(error, RTR_ERROR_INVALID, "%s is of another build than %s: %s", desc->name, desc->content_name,
                    reason);
}

static uint32_t bank_of(const rtr_symbol *symbol)
{
    return rtr_bank_key(symbol->address, symbol->rom_offset);
}

static int knowledge_of(const rtr_symbol *symbol)
{
    return 2 * (symbol->type.entry || symbol->function_entry) + !symbol->is_size_guessed;
}

static int compare_by_address(const void *left, const void *right)
{
    const rtr_symbol *a = left;
    const rtr_symbol *b = right;
    if (a->address != b->address)
        return RTR_COMPARE(a->address, b->address);
    if (a->rom_offset != b->rom_offset)
        return RTR_COMPARE(a->rom_offset, b->rom_offset);
    int order = strcmp(a->name, b->name);
    return order ? order : knowledge_of(b) - knowledge_of(a);
}

static int compare_by_bank(const void *left, const void *right)
{
    uint32_t a = bank_of(left);
    uint32_t b = bank_of(right);
    return a != b ? RTR_COMPARE(a, b) : compare_by_address(left, right);
}

static int compare_by_name(const void *left, const void *right)
{
    const rtr_symbol *a = *(const rtr_symbol *const *)left;
    const rtr_symbol *b = *(const rtr_symbol *const *)right;
    int order = strcmp(a->name, b->name);
    return order ? order : RTR_COMPARE(a, b);
}

/* A label ends at the next one of its bank, and a local label at the next of any kind. */
static void settle_sizes(rtr_symbols *symbols)
{
    rtr_symbol *list = symbols->list.items;
    qsort(list, symbols->list.count, sizeof *list, compare_by_bank);
    uint64_t ends[2] = {UINT64_MAX, UINT64_MAX}; /* by is_local */
    uint64_t starts[2] = {UINT64_MAX, UINT64_MAX};
    for (size_t i = symbols->list.count; i--;) {
        rtr_symbol *symbol = &list[i];
        bool is_last = i + 1 == symbols->list.count || bank_of(symbol) != bank_of(symbol + 1);
        for (size_t local = 0; local < 2; local++) {
            if (is_last)
                starts[local] = UINT64_MAX;
            if (starts[local] > symbol->address)
                ends[local] = starts[local];
            if (symbol->kind != RTR_SYMBOL_CONSTANT && (local || !symbol->is_local))
                starts[local] = symbol->address;
        }
        if (symbol->is_size_guessed)
            symbol->size = (uint32_t)RTR_MIN(symbol->size, ends[symbol->is_local] - symbol->address);
    }
}

static void merge_repeats(rtr_symbols *symbols)
{
    rtr_symbol *list = symbols->list.items;
    qsort(list, symbols->list.count, sizeof *list, compare_by_address);
    size_t kept = 0;
    for (size_t i = 0; i < symbols->list.count; i++) {
        const rtr_symbol *last = kept ? &list[kept - 1] : NULL;
        bool is_repeat = last && last->address == list[i].address && last->rom_offset == list[i].rom_offset &&
                         strcmp(last->name, list[i].name) == 0;
        if (!is_repeat && list[i].kind != RTR_SYMBOL_BOUNDARY)
            list[kept++] = list[i];
    }
    symbols->list.count = kept;
}

static int compare_spans(const void *left, const void *right)
{
    const rtr_line_span *a = left;
    const rtr_line_span *b = right;
    return a->address != b->address ? RTR_COMPARE(a->address, b->address) : RTR_COMPARE(a->line, b->line);
}

static void index_lines(rtr_symbols *symbols)
{
    if (symbols->lines.count)
        qsort(symbols->lines.items, symbols->lines.count, sizeof(rtr_line_span), compare_spans);
    uint64_t reach = 0;
    for (rtr_line_span *span = symbols->lines.items; span != RTR_ARRAY_END(symbols->lines); span++) {
        reach = RTR_MAX(reach, (uint64_t)span->address + span->size);
        span->reach = reach;
    }
}

bool rtr_symbols_index(rtr_symbols *symbols, rtr_error *error)
{
    index_lines(symbols);
    if (symbols->list.count) {
        settle_sizes(symbols);
        merge_repeats(symbols);
    }
    size_t count = symbols->list.count;
    if (!count)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s has no symbols; build with -g, and do not strip it",
                        symbols->file);
    symbols->by_name = calloc(count, sizeof(const rtr_symbol *));
    symbols->reach = calloc(count, sizeof *symbols->reach);
    if (!symbols->by_name || !symbols->reach)
        return rtr_fail_memory(error);
    uint64_t reach = 0;
    for (size_t i = 0; i < count; i++) {
        const rtr_symbol *symbol = &symbols->list.items[i];
        reach = RTR_MAX(reach, (uint64_t)symbol->address + symbol->size);
        symbols->reach[i] = reach;
        symbols->by_name[i] = symbol;
    }
    qsort(symbols->by_name, count, sizeof(const rtr_symbol *), compare_by_name);
    for (size_t i = 0; symbols->has_c_underscores && i < count; i++) {
        rtr_symbol *symbol = &symbols->list.items[i];
        const char *name = symbol->name;
        if (name[0] == '_' && name[1] > '9' && name[1] != '_' && !rtr_symbols_named(symbols, name + 1, &(size_t){0}))
            symbol->shown++;
    }
    return true;
}

const uint8_t *rtr_elf_within(const uint8_t *bytes, size_t *size)
{
    enum { PBP_PROGRAM_OFFSET = 0x20, PBP_HEADER_SIZE = 0x28 };
    if (*size >= PBP_HEADER_SIZE && memcmp(bytes, "\0PBP", 4) == 0) {
        size_t offset = RTR_MIN(rtr_load_le(bytes + PBP_PROGRAM_OFFSET, 4), *size);
        bytes += offset;
        *size -= offset;
    }
    return *size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0 ? bytes : NULL;
}

static rtr_text_symbols_reader *reader_for(const char *line)
{
    size_t digits = strspn(line, "0123456789abcdefABCDEF");
    if (strncmp(line, "version", strlen("version")) == 0 && strstr(line, "major="))
        return rtr_read_ld65_debug;
    if (strncmp(line, "al", 2) == 0 && (line[2] == ' ' || line[2] == '\t'))
        return rtr_read_vice_labels;
    if (digits && line[digits] == ':' && strspn(line + digits + 1, "0123456789abcdefABCDEF") == 4)
        return rtr_read_rgbds_symbols;
    /* The headings of a GNU map are translated, but this line of its table of memories is not. */
    if (strncmp(line, "*default* ", strlen("*default* ")) == 0)
        return rtr_read_gnu_map;
    return NULL;
}

static bool read_text(const rtr_symbols_desc *desc, rtr_symbols *symbols, rtr_error *error)
{
    rtr_lines lines;
    if (!rtr_lines_open_bytes(desc->name, desc->bytes, desc->size, &lines, error))
        return false;
    rtr_text_symbols_reader *reader = NULL;
    while (!reader && rtr_lines_next(&lines))
        reader = reader_for(rtr_text_trim(lines.text));
    bool ok = reader && reader(desc, &lines, symbols, error);
    if (ok && desc->content && reader != rtr_read_ld65_debug)
        ok = rtr_symbols_check_calls(desc, symbols, error);
    if (!rtr_lines_close(&lines, error))
        return false;
    if (reader)
        return ok;
    return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                    "%s has no symbols: it is not an ELF, ld65's .dbg or .lbl, a GNU linker map, or RGBDS's .sym",
                    desc->name);
}

bool rtr_symbols_read(const rtr_symbols_desc *desc, rtr_symbols **symbols, rtr_error *error)
{
    rtr_symbols *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->file = rtr_symbols_keep(made, desc->name, error);
    if (rtr_symbols_for_console(desc, "psp") || rtr_symbols_for_console(desc, "ps1"))
        made->mirror_bits = MIPS_SEGMENT_BITS;
    bool is_elf = rtr_elf_within(desc->bytes, &(size_t){desc->size});
    if (made->file && (is_elf ? rtr_elf_read : read_text)(desc, made, error) && rtr_symbols_index(made, error)) {
        *symbols = made;
        return true;
    }
    rtr_symbols_free(made);
    return false;
}

void rtr_symbols_free(rtr_symbols *symbols)
{
    if (!symbols)
        return;
    rtr_elf_close(symbols->elf);
    rtr_words_free(&symbols->texts);
    free(symbols->list.items);
    free(symbols->lines.items);
    free(symbols->by_name);
    free(symbols->reach);
    free(symbols);
}

const rtr_symbol *rtr_symbols_all(const rtr_symbols *symbols, size_t *count)
{
    *count = symbols->list.count;
    return symbols->list.items;
}
