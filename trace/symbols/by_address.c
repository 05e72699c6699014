/* From an address to its name and source line. */
#include "trace/symbols/table.h"
#include "trace/symbols/types.h"

#include <string.h>

/* Of several that hold one byte, what the compiler described wins over a bare label, and then the smallest. */
static bool says_more(const rtr_symbol *symbol, const rtr_symbol *other)
{
    bool is_described = symbol->type.entry || symbol->function_entry;
    if (is_described != (other->type.entry || other->function_entry))
        return is_described;
    if (symbol->is_size_guessed != other->is_size_guessed)
        return other->is_size_guessed;
    if (symbol->size != other->size)
        return symbol->size < other->size;
    return strspn(symbol->name, "_") <= strspn(other->name, "_");
}

const rtr_symbol *rtr_symbols_at(const rtr_symbols *symbols, uint32_t address, uint32_t rom_offset)
{
    size_t after = 0;
    for (size_t high = symbols->list.count; after < high;) {
        size_t middle = (after + high) / 2;
        if (symbols->list.items[middle].address <= address)
            after = middle + 1;
        else
            high = middle;
    }
    const rtr_symbol *best = NULL;
    for (size_t i = after; i-- && symbols->reach[i] > address;) {
        const rtr_symbol *symbol = &symbols->list.items[i];
        uint32_t bank = rtr_bank_key(symbol->address, symbol->rom_offset);
        if (address - symbol->address >= symbol->size || symbol->is_local || symbol->kind == RTR_SYMBOL_CONSTANT ||
            !rtr_bank_keys_agree(bank, rtr_bank_key(address, rom_offset)))
            continue;
        if (best && !rtr_bank_keys_agree(bank, rtr_bank_key(best->address, best->rom_offset)))
            return NULL;
        if (!best || says_more(symbol, best))
            best = symbol;
    }
    return best;
}

static bool holds(uint32_t start, uint32_t length, uint32_t offset, uint32_t size)
{
    return offset >= start && (uint64_t)offset + size <= (uint64_t)start + length;
}

/* Steps into the element or member that holds all the bytes, and adds that step to the text. */
static bool step_inside(const rtr_symbols *symbols, rtr_type_id *id, uint32_t *offset, uint32_t size,
                        char text[RTR_NAME_TEXT])
{
    size_t used = strlen(text);
    rtr_type type = rtr_symbols_type(symbols, *id);
    if (type.kind == RTR_TYPE_ARRAY) {
        uint32_t stride = rtr_symbols_type(symbols, type.target).size;
        if (!stride || !holds(0, stride, *offset % stride, size))
            return false;
        snprintf(text + used, RTR_NAME_TEXT - used, "[%u]", *offset / stride);
        *offset %= stride;
        *id = type.target;
        return true;
    }
    rtr_member member;
    for (uint64_t cursor = type.first_member; rtr_symbols_next_member(symbols, &cursor, &member);) {
        if (member.bit_count || !holds(member.offset, rtr_symbols_type(symbols, member.type).size, *offset, size))
            continue;
        if (member.name)
            snprintf(text + used, RTR_NAME_TEXT - used, ".%s", member.name);
        *offset -= member.offset;
        *id = member.type;
        return true;
    }
    return false;
}

static rtr_type_id go_inside(const rtr_symbols *symbols, const rtr_symbol *symbol, uint32_t *offset, uint32_t size,
                             char text[RTR_NAME_TEXT])
{
    rtr_type_id type = symbol->type;
    for (size_t depth = 0; depth < RTR_MAX_TYPE_DEPTH; depth++)
        if (!step_inside(symbols, &type, offset, size, text))
            break;
    return type;
}

bool rtr_symbols_name_address(const rtr_symbols *symbols, uint32_t address, uint32_t size, char text[RTR_NAME_TEXT])
{
    const rtr_symbol *symbol = rtr_symbols_at(symbols, address, RTR_NO_ROM_OFFSET);
    if (!symbol)
        return false;
    rtr_symbols_unique_name(symbols, symbol, text);
    uint32_t offset = address - symbol->address;
    go_inside(symbols, symbol, &offset, size, text);
    if (offset)
        snprintf(text + strlen(text), RTR_NAME_TEXT - strlen(text), "+%u", offset);
    return true;
}

rtr_type_kind rtr_symbols_kind_at(const rtr_symbols *symbols, uint32_t address)
{
    const rtr_symbol *symbol = rtr_symbols_at(symbols, address, RTR_NO_ROM_OFFSET);
    if (!symbol)
        return RTR_TYPE_UNKNOWN;
    uint32_t offset = address - symbol->address;
    return rtr_symbols_type(symbols, go_inside(symbols, symbol, &offset, 1, (char[RTR_NAME_TEXT]){0})).kind;
}

static const rtr_line_span *span_at(const rtr_symbols *symbols, uint32_t address, uint32_t rom_offset)
{
    const rtr_line_span *best = NULL;
    size_t after = 0;
    for (size_t high = symbols->lines.count; after < high;) {
        size_t middle = (after + high) / 2;
        if (symbols->lines.items[middle].address <= address)
            after = middle + 1;
        else
            high = middle;
    }
    for (size_t i = after; i-- && symbols->lines.items[i].reach > address;) {
        const rtr_line_span *span = &symbols->lines.items[i];
        uint32_t bank = rtr_bank_key(span->address, span->rom_offset);
        if (address - span->address >= span->size || !rtr_bank_keys_agree(bank, rtr_bank_key(address, rom_offset)))
            continue;
        if (best && !rtr_bank_keys_agree(bank, rtr_bank_key(best->address, best->rom_offset)))
            return NULL;
        if (!best || span->rank > best->rank || (span->rank == best->rank && span->size < best->size))
            best = span;
    }
    return best;
}

/* MIPS code may run in another segment than it was linked for, as a PSP's does in kernel mode. */
static uint32_t linked_view(const rtr_symbols *symbols, uint32_t address)
{
    uint32_t step = symbols->mirror_bits & (0 - symbols->mirror_bits);
    for (uint64_t segment = 0; step && segment <= symbols->mirror_bits; segment += step) {
        uint32_t view = (address & ~symbols->mirror_bits) | (uint32_t)segment;
        if (rtr_symbols_at(symbols, view, RTR_NO_ROM_OFFSET))
            return view;
    }
    return address;
}

size_t rtr_symbols_source(const rtr_symbols *symbols, uint32_t address, uint32_t rom_offset,
                          rtr_source_line lines[RTR_MAX_INLINED])
{
    if (!symbols)
        return 0;
    address = linked_view(symbols, address);
    const rtr_symbol *function = rtr_symbols_at(symbols, address, rom_offset);
    if (symbols->elf)
        return rtr_elf_source(symbols->elf, function, address - symbols->load_offset, lines);
    const rtr_line_span *span = span_at(symbols, address, rom_offset);
    lines[0] = (rtr_source_line){.function = function ? function->shown : NULL};
    if (span) {
        lines[0].file = span->file;
        lines[0].line = span->line;
    }
    return function || span;
}
