/* An ELF file's table of symbols, and whether it is the content's. */
#include "trace/symbols/libdw.h"

#include "trace/base/os/files.h"
#include "trace/base/os/library.h"

#include <stdlib.h>
#include <string.h>

#define LIBDW RTR_LIBRARY_FILE("dw", 1)

typedef struct elf_reader {
    const rtr_symbols_desc *desc;
    rtr_symbols *symbols;
    rtr_elf *elf;
    GElf_Ehdr header;
    rtr_error *error;
} elf_reader;

static bool load_libdw(rtr_elf *elf, rtr_error *error)
{
    rtr_library *library;
    if (!rtr_library_open(LIBDW, &library, error))
        return rtr_fail_in(error, "the symbols of an ELF file need libdw");
#define FIND(function) &&rtr_library_find(library, #function, &elf->function)
    return (true RTR_LIBDW_FUNCTIONS(FIND)) || rtr_fail(error, RTR_ERROR_VERSION, LIBDW " is too old");
}

static bool fail_damaged(const elf_reader *in)
{
    return rtr_fail(in->error, RTR_ERROR_DAMAGED, "%s: the ELF file is damaged or cut short", in->desc->name);
}

static bool add_symbol(elf_reader *in, const GElf_Sym *entry, const char *name, const char *file)
{
    unsigned type = GELF_ST_TYPE(entry->st_info);
    GElf_Shdr section;
    /* Names with a $ mark ARM code, Thumb code and data. */
    if (!*name || *name == '$' || type > STT_FUNC || entry->st_shndx == SHN_UNDEF)
        return true;
    bool is_static = GELF_ST_BIND(entry->st_info) == STB_LOCAL;
    rtr_symbol symbol = {.name = name,
                         .file = is_static ? file : NULL,
                         .kind = type == STT_FUNC ? RTR_SYMBOL_FUNCTION : RTR_SYMBOL_VARIABLE,
                         .address = (uint32_t)entry->st_value,
                         .size = (uint32_t)entry->st_size,
                         .is_size_guessed = !entry->st_size,
                         .is_static = is_static,
                         .rom_offset = RTR_NO_ROM_OFFSET};
    if (type == STT_FUNC && in->header.e_machine == EM_ARM)
        symbol.address &= ~UINT32_C(1);
    if (type == STT_NOTYPE)
        symbol.kind = RTR_SYMBOL_LABEL;
    if (entry->st_shndx >= SHN_LORESERVE ||
        !in->elf->gelf_getshdr(in->elf->elf_getscn(in->elf->file, entry->st_shndx), &section)) {
        symbol.kind = RTR_SYMBOL_CONSTANT;
        symbol.size = RTR_MAX(symbol.size, 1);
    } else if (!(section.sh_flags & SHF_ALLOC)) {
        return true;
    } else if (symbol.is_size_guessed && symbol.address - section.sh_addr < section.sh_size) {
        symbol.size = (uint32_t)(section.sh_addr + section.sh_size - symbol.address);
        if (!(section.sh_flags & SHF_WRITE) && section.sh_flags & SHF_EXECINSTR)
            symbol.kind = RTR_SYMBOL_FUNCTION;
    }
    return rtr_symbols_add(in->symbols, symbol, in->error);
}

static bool add_table(elf_reader *in, Elf_Scn *section, const GElf_Shdr *header)
{
    const rtr_elf *elf = in->elf;
    Elf_Data *data = elf->elf_getdata(section, NULL);
    if (!data)
        return fail_damaged(in);
    const char *file = NULL;
    GElf_Sym entry;
    for (int i = 0; elf->gelf_getsym(data, i, &entry); i++) {
        const char *name = elf->elf_strptr(elf->file, header->sh_link, entry.st_name);
        if (!name)
            return fail_damaged(in);
        if (GELF_ST_TYPE(entry.st_info) == STT_FILE)
            file = rtr_path_name(name);
        else if (!add_symbol(in, &entry, name, file))
            return false;
    }
    return true;
}

/* Whether the content holds the linked code as it is, and so is neither packed nor a disc. */
static bool can_compare(const elf_reader *in)
{
    const rtr_symbols_desc *desc = in->desc;
    if (!desc->content || desc->content == desc->bytes)
        return false;
    if (rtr_elf_within(desc->content, &(size_t){desc->content_size}))
        return true;
    bool is_playstation_program = desc->content_size > 8 && memcmp(desc->content, "PS-X EXE", 8) == 0;
    return is_playstation_program || rtr_symbols_for_console(desc, "gba") || rtr_symbols_for_console(desc, "nes") ||
           rtr_symbols_for_console(desc, "6502");
}

/* Code holds the address of every variable that it uses, so where the code is the same, they have not moved. */
static bool check_code(const elf_reader *in, Elf_Scn *section, const GElf_Shdr *header)
{
    enum { GBA_ROM = 0x08000000, GBA_MULTIBOOT = 0x02000000, GBA_HEADER_SIZE = 0xc0 };
    const char *name = in->elf->elf_strptr(in->elf->file, in->header.e_shstrndx, header->sh_name);
    Elf_Data *data = in->elf->elf_rawdata(section, NULL);
    if (!name || !data || !data->d_buf)
        return !header->sh_size || fail_damaged(in);
    /* Tools fill in a GBA's header and a PSP's stubs for system calls after linking. */
    size_t skipped = 0;
    if (rtr_symbols_for_console(in->desc, "gba") && (header->sh_addr == GBA_ROM || header->sh_addr == GBA_MULTIBOOT))
        skipped = GBA_HEADER_SIZE;
    if (skipped >= data->d_size || strcmp(name, ".sceStub.text") == 0)
        return true;
    if (memmem(in->desc->content, in->desc->content_size, (char *)data->d_buf + skipped, data->d_size - skipped))
        return true;
    return rtr_symbols_fail_other_build(in->desc, in->error, "the code in its section %s is not in that file", name);
}

static bool read_sections(elf_reader *in)
{
    bool compares = can_compare(in);
    Elf_Scn *section = in->elf->elf_nextscn(in->elf->file, NULL);
    if (!section && in->header.e_shnum)
        return fail_damaged(in);
    for (; section; section = in->elf->elf_nextscn(in->elf->file, section)) {
        GElf_Shdr header;
        if (!in->elf->gelf_getshdr(section, &header))
            return fail_damaged(in);
        if (header.sh_type == SHT_SYMTAB && !add_table(in, section, &header))
            return false;
        bool is_code = header.sh_type == SHT_PROGBITS && header.sh_flags & SHF_EXECINSTR;
        if (compares && is_code && !check_code(in, section, &header))
            return false;
    }
    return true;
}

static bool check_processor(const elf_reader *in)
{
    static const struct {
        const char *console;
        unsigned machine;
    } processors[] = {{"gba", EM_ARM}, {"psp", EM_MIPS}, {"ps1", EM_MIPS}};
    if (in->header.e_type == ET_REL)
        return rtr_fail(in->error, RTR_ERROR_INVALID, "%s is an object file; only a linked program has addresses",
                        in->desc->name);
    for (size_t i = 0; i < RTR_COUNT(processors); i++)
        if (rtr_symbols_for_console(in->desc, processors[i].console) && in->header.e_machine != processors[i].machine)
            return rtr_fail(in->error, RTR_ERROR_INVALID, "%s is for another processor than the %s's", in->desc->name,
                            in->desc->console);
    return true;
}

static void relocate(const elf_reader *in)
{
    rtr_symbols *symbols = in->symbols;
    GElf_Phdr segment;
    for (int i = 0; i < in->header.e_phnum && in->elf->gelf_getphdr(in->elf->file, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_memsz && !segment.p_vaddr &&
            rtr_symbols_for_console(in->desc, "psp"))
            symbols->load_offset = RTR_PSP_LOAD_ADDRESS;
    for (size_t i = 0; i < symbols->list.count; i++)
        if (symbols->list.items[i].kind != RTR_SYMBOL_CONSTANT)
            symbols->list.items[i].address += symbols->load_offset;
}

bool rtr_elf_read(const rtr_symbols_desc *desc, rtr_symbols *symbols, rtr_error *error)
{
    size_t size = desc->size;
    const uint8_t *bytes = rtr_elf_within(desc->bytes, &size);
    rtr_elf *elf = calloc(1, sizeof *elf);
    symbols->elf = elf;
    if (!elf || !(elf->image = malloc(size)))
        return rtr_fail_memory(error);
    if (!load_libdw(elf, error))
        return rtr_fail_in(error, "%s", desc->name);
    memcpy(elf->image, bytes, size);
    elf->elf_version(EV_CURRENT);
    elf->file = elf->elf_memory(elf->image, size);
    elf_reader in = {.desc = desc, .symbols = symbols, .elf = elf, .error = error};
    if (!elf->file || !elf->gelf_getehdr(elf->file, &in.header))
        return fail_damaged(&in);
    symbols->is_big_endian = in.header.e_ident[EI_DATA] == ELFDATA2MSB;
    if (!check_processor(&in) || !read_sections(&in))
        return false;
    elf->dwarf = elf->dwarf_begin_elf(elf->file, DWARF_C_READ, NULL);
    if (elf->dwarf && !rtr_dwarf_add_symbols(symbols, error))
        return false;
    relocate(&in);
    return true;
}

void rtr_elf_close(rtr_elf *elf)
{
    if (!elf)
        return;
    if (elf->dwarf)
        elf->dwarf_end(elf->dwarf);
    if (elf->file)
        elf->elf_end(elf->file);
    free(elf->image);
    free(elf);
}
