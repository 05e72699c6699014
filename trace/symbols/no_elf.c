/* In place of elf.c and the readers of DWARF, in a build without libdw. */
#include "trace/symbols/table.h"
#include "trace/symbols/types.h"

bool rtr_elf_read(const rtr_symbols_desc *desc, rtr_symbols *symbols, rtr_error *error)
{
    (void)symbols;
    return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                    "%s: this retrace was built without libdw, which an ELF's symbols need", desc->name);
}

void rtr_elf_close(rtr_elf *elf)
{
    (void)elf;
}

size_t rtr_elf_source(rtr_elf *elf, const rtr_symbol *function, uint32_t address,
                      rtr_source_line lines[RTR_MAX_INLINED])
{
    (void)elf, (void)function, (void)address, (void)lines;
    return 0;
}

rtr_type rtr_symbols_type(const rtr_symbols *symbols, rtr_type_id id)
{
    (void)symbols, (void)id;
    return (rtr_type){0};
}

bool rtr_symbols_next_member(const rtr_symbols *symbols, uint64_t *cursor, rtr_member *member)
{
    (void)symbols, (void)member;
    *cursor = 0;
    return false;
}
