/* An open ELF file, and the functions of elfutils. They are loaded with the file, so other commands start no slower. */
#ifndef RTR_TRACE_SYMBOLS_LIBDW_H
#define RTR_TRACE_SYMBOLS_LIBDW_H

#include "trace/symbols/table.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>

/* clang-format off */
#define RTR_LIBDW_FUNCTIONS(X) \
    X(elf_version) X(elf_memory) X(elf_end) X(elf_nextscn) X(elf_getscn) X(elf_getdata) X(elf_rawdata) X(elf_strptr) \
    X(gelf_getehdr) X(gelf_getshdr) X(gelf_getphdr) X(gelf_getsym) \
    X(dwarf_begin_elf) X(dwarf_end) X(dwarf_get_units) X(dwarf_child) X(dwarf_siblingof) X(dwarf_tag) \
    X(dwarf_diename) X(dwarf_attr) X(dwarf_attr_integrate) X(dwarf_formref_die) X(dwarf_formudata) \
    X(dwarf_getlocation) X(dwarf_getlocation_attr) X(dwarf_formaddr) X(dwarf_dieoffset) X(dwarf_offdie) \
    X(dwarf_ranges) X(dwarf_haspc) X(dwarf_diecu) X(dwarf_getsrc_die) X(dwarf_lineno) X(dwarf_linesrc) \
    X(dwarf_getsrcfiles) X(dwarf_filesrc) X(dwarf_peel_type) X(dwarf_aggregate_size)
/* clang-format on */

struct rtr_elf {
#define MEMBER(function) __typeof__(function) *(function);
    RTR_LIBDW_FUNCTIONS(MEMBER)
#undef MEMBER
    char *image;
    Elf *file;
    Dwarf *dwarf; /* may be NULL */
};

/* Adds the functions and the variables with fixed addresses, as linked. The table has the ELF's own symbols by then. */
bool rtr_dwarf_add_symbols(rtr_symbols *symbols, rtr_error *error);

/* The attribute of an entry, or of the one that it is an instance of. */
static inline bool rtr_dwarf_number(const rtr_elf *elf, Dwarf_Die *entry, unsigned name, Dwarf_Word *number)
{
    Dwarf_Attribute attribute;
    return elf->dwarf_formudata(elf->dwarf_attr_integrate(entry, name, &attribute), number) == 0;
}

static inline rtr_type_id rtr_dwarf_type_of(const rtr_elf *elf, Dwarf_Die *entry)
{
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    if (!elf->dwarf_formref_die(elf->dwarf_attr_integrate(entry, DW_AT_type, &attribute), &type))
        return (rtr_type_id){0};
    return (rtr_type_id){.entry = elf->dwarf_dieoffset(&type)};
}

#endif
