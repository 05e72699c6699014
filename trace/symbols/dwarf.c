/* Functions, variables and source lines from DWARF. */
#include "trace/symbols/libdw.h"

#include "trace/base/os/files.h"

#include <string.h>

enum { MAX_NESTING = 64 };

typedef struct unit_reader {
    rtr_symbols *symbols;
    const rtr_elf *elf;
    const char *file;
    const char *function_at_zero;
    rtr_error *error;
} unit_reader;

static bool fixed_address(const rtr_elf *elf, Dwarf_Die *variable, Dwarf_Addr *address)
{
    Dwarf_Attribute location;
    Dwarf_Attribute indexed;
    Dwarf_Op *steps;
    size_t count;
    if (!elf->dwarf_attr(variable, DW_AT_location, &location) || elf->dwarf_getlocation(&location, &steps, &count) ||
        !count)
        return false;
    *address = steps->number;
    if (steps->atom == DW_OP_addrx) {
        if (elf->dwarf_getlocation_attr(&location, steps, &indexed) || elf->dwarf_formaddr(&indexed, address))
            return false;
    } else if (steps->atom != DW_OP_addr) {
        return false;
    }
    /* Clang merges variables into one block. */
    if (count == 2 && steps[1].atom == DW_OP_plus_uconst) {
        *address += steps[1].number;
        return true;
    }
    return count == 1;
}

static rtr_symbol symbol_for(const unit_reader *unit, Dwarf_Die *entry, const char *scope)
{
    Dwarf_Attribute external;
    return (rtr_symbol){.name = unit->elf->dwarf_diename(entry),
                        .scope = scope,
                        .file = unit->file,
                        .is_static = !unit->elf->dwarf_attr_integrate(entry, DW_AT_external, &external),
                        .rom_offset = RTR_NO_ROM_OFFSET};
}

/* The linker gives address 0 to what it drops. */
static bool add_variable(const unit_reader *unit, Dwarf_Die *entry, const char *scope)
{
    Dwarf_Addr address;
    if (!fixed_address(unit->elf, entry, &address) || !address || address >= UINT32_MAX)
        return true;
    rtr_symbol symbol = symbol_for(unit, entry, scope);
    Dwarf_Die type;
    Dwarf_Word size;
    symbol.type = rtr_dwarf_type_of(unit->elf, entry);
    if (!symbol.name || !unit->elf->dwarf_offdie(unit->elf->dwarf, symbol.type.entry, &type) ||
        unit->elf->dwarf_aggregate_size(&type, &size))
        return true;
    symbol.kind = RTR_SYMBOL_VARIABLE;
    symbol.address = (uint32_t)address;
    symbol.size = (uint32_t)size;
    return rtr_symbols_add(unit->symbols, symbol, unit->error);
}

static bool add_function(const unit_reader *unit, Dwarf_Die *entry, const char *scope)
{
    rtr_symbol symbol = symbol_for(unit, entry, scope);
    symbol.kind = RTR_SYMBOL_FUNCTION;
    symbol.function_entry = unit->elf->dwarf_dieoffset(entry);
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t next = 0; symbol.name && (next = unit->elf->dwarf_ranges(entry, next, &base, &start, &end)) > 0;) {
        if (end <= start || (!start && strcmp(symbol.name, unit->function_at_zero) != 0))
            continue;
        symbol.address = (uint32_t)start;
        symbol.size = (uint32_t)(end - start);
        if (!rtr_symbols_add(unit->symbols, symbol, unit->error))
            return false;
    }
    return true;
}

static bool add_unit(const unit_reader *unit, Dwarf_Die *root)
{
    const rtr_elf *elf = unit->elf;
    Dwarf_Die path[MAX_NESTING];
    const char *scopes[MAX_NESTING] = {NULL};
    for (size_t depth = elf->dwarf_child(root, path) == 0; depth;) {
        Dwarf_Die *entry = &path[depth - 1];
        const char *scope = scopes[depth - 1];
        int tag = elf->dwarf_tag(entry);
        if (tag == DW_TAG_variable && !add_variable(unit, entry, scope))
            return false;
        if (tag == DW_TAG_subprogram && !add_function(unit, entry, scope))
            return false;
        bool is_scope = tag == DW_TAG_subprogram || tag == DW_TAG_namespace;
        if ((is_scope || tag == DW_TAG_lexical_block) && depth < MAX_NESTING &&
            elf->dwarf_child(entry, &path[depth]) == 0) {
            scopes[depth++] = is_scope ? elf->dwarf_diename(entry) : scope;
            continue;
        }
        while (depth && elf->dwarf_siblingof(&path[depth - 1], &path[depth - 1]) != 0)
            depth--;
    }
    return true;
}

bool rtr_dwarf_add_symbols(rtr_symbols *symbols, rtr_error *error)
{
    const rtr_elf *elf = symbols->elf;
    unit_reader unit = {symbols, elf, NULL, "", error};
    for (size_t i = 0; i < symbols->list.count; i++)
        if (symbols->list.items[i].kind == RTR_SYMBOL_FUNCTION && !symbols->list.items[i].address)
            unit.function_at_zero = symbols->list.items[i].name;
    Dwarf_Die root;
    for (Dwarf_CU *next = NULL; elf->dwarf_get_units(elf->dwarf, next, &next, NULL, NULL, &root, NULL) == 0;) {
        const char *name = root.addr ? elf->dwarf_diename(&root) : NULL;
        unit.file = name ? rtr_path_name(name) : NULL;
        if (name && !add_unit(&unit, &root))
            return false;
    }
    return true;
}

static bool find_unit(const rtr_elf *elf, uint32_t address, Dwarf_Die *root)
{
    for (Dwarf_CU *next = NULL; elf->dwarf_get_units(elf->dwarf, next, &next, NULL, NULL, root, NULL) == 0;)
        if (root->addr && elf->dwarf_haspc(root, address) > 0)
            return true;
    return false;
}

/* Moves to the block or inlined call within this one that holds the address. */
static bool step_inward(const rtr_elf *elf, Dwarf_Die *scope, uint32_t address)
{
    for (int end = elf->dwarf_child(scope, scope); !end; end = elf->dwarf_siblingof(scope, scope)) {
        int tag = elf->dwarf_tag(scope);
        if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) && elf->dwarf_haspc(scope, address) > 0)
            return true;
    }
    return false;
}

static void set_call_site(const rtr_elf *elf, Dwarf_Die *root, Dwarf_Die *call, rtr_source_line *caller)
{
    Dwarf_Files *files;
    Dwarf_Word file;
    Dwarf_Word line;
    if (rtr_dwarf_number(elf, call, DW_AT_call_file, &file) && rtr_dwarf_number(elf, call, DW_AT_call_line, &line) &&
        elf->dwarf_getsrcfiles(root, &files, NULL) == 0) {
        caller->file = elf->dwarf_filesrc(files, file, NULL, NULL);
        caller->line = (unsigned)line;
    }
}

size_t rtr_elf_source(rtr_elf *elf, const rtr_symbol *function, uint32_t address,
                      rtr_source_line lines[RTR_MAX_INLINED])
{
    lines[0] = (rtr_source_line){.function = function ? function->shown : NULL};
    Dwarf_Die scope;
    Dwarf_Die root;
    bool has_scope = function && function->function_entry &&
                     elf->dwarf_offdie(elf->dwarf, function->function_entry, &scope) &&
                     elf->dwarf_diecu(&scope, &root, NULL, NULL);
    if (!has_scope && (!elf->dwarf || !find_unit(elf, address, &root)))
        return function != NULL;
    size_t count = 1;
    while (has_scope && count < RTR_MAX_INLINED && step_inward(elf, &scope, address)) {
        if (elf->dwarf_tag(&scope) != DW_TAG_inlined_subroutine)
            continue;
        set_call_site(elf, &root, &scope, lines);
        memmove(lines + 1, lines, count++ * sizeof *lines);
        lines[0] = (rtr_source_line){.function = elf->dwarf_diename(&scope)};
    }
    Dwarf_Line *row = elf->dwarf_getsrc_die(&root, address);
    int line = 0;
    if (row && elf->dwarf_lineno(row, &line) == 0 && line > 0) {
        lines[0].file = elf->dwarf_linesrc(row, NULL, NULL);
        lines[0].line = (unsigned)line;
    }
    return count;
}
