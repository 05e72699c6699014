/* What a map or a list of labels says of a program's layout, against what the content says of itself. */
#include "trace/symbols/table.h"

#include "trace/base/elf32.h"
#include "trace/base/reader.h"

#include <string.h>

#define FIELD(bytes, type, member) ((uint32_t)rtr_load_le((bytes) + offsetof(type, member), sizeof((type){0}).member))

/* NULL unless the content is a 32-bit little-endian ELF that lists this section. */
static const uint8_t *find_elf_section(const rtr_symbols_desc *desc, const char *name)
{
    size_t size = desc->content_size;
    const uint8_t *elf = rtr_elf_within(desc->content, &size);
    if (!elf || size < sizeof(Elf32_Ehdr) || elf[EI_CLASS] != ELFCLASS32 || elf[EI_DATA] != ELFDATA2LSB)
        return NULL;
    uint64_t table = FIELD(elf, Elf32_Ehdr, e_shoff);
    size_t count = FIELD(elf, Elf32_Ehdr, e_shnum);
    size_t names_index = FIELD(elf, Elf32_Ehdr, e_shstrndx);
    if (table + count * sizeof(Elf32_Shdr) > size || names_index >= count)
        return NULL;
    uint64_t names = FIELD(elf + table + names_index * sizeof(Elf32_Shdr), Elf32_Shdr, sh_offset);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *section = elf + table + i * sizeof(Elf32_Shdr);
        uint64_t text = names + FIELD(section, Elf32_Shdr, sh_name);
        if (text + strlen(name) < size && memcmp(elf + text, name, strlen(name) + 1) == 0)
            return section;
    }
    return NULL;
}

/* Tools rewrite other sections after linking. */
static bool is_left_as_linked(const char *name)
{
    static const char *const names[] = {".text", ".rodata", ".data", ".sdata", ".sbss", ".bss"};
    for (size_t i = 0; i < RTR_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

bool rtr_symbols_check_section(const rtr_symbols_desc *desc, const char *name, uint32_t address, uint32_t size,
                               rtr_error *error)
{
    enum { GBA_ROM_SIZE = 32 << 20 };
    if (!desc->content || !size || !is_left_as_linked(name))
        return true;
    const uint8_t *section = find_elf_section(desc, name);
    if (section && (FIELD(section, Elf32_Shdr, sh_addr) != address || FIELD(section, Elf32_Shdr, sh_size) != size))
        return rtr_symbols_fail_other_build(desc, error, "it has %u bytes of %s at 0x%08x, and that file %u at 0x%08x",
                                            size, name, address, FIELD(section, Elf32_Shdr, sh_size),
                                            FIELD(section, Elf32_Shdr, sh_addr));
    uint32_t offset = address - RTR_GBA_ROM;
    if (rtr_symbols_for_console(desc, "gba") && offset < GBA_ROM_SIZE && (uint64_t)offset + size > desc->content_size)
        return rtr_symbols_fail_other_build(desc, error, "its section %s lies past that file's end", name);
    return true;
}

bool rtr_symbols_check_word(const rtr_symbols_desc *desc, uint32_t address, uint32_t word, rtr_error *error)
{
    if (!rtr_content_starts_with(desc, "PS-X EXE", RTR_PSX_HEADER_SIZE))
        return true;
    uint32_t header = (uint32_t)rtr_load_le(desc->content + RTR_PSX_LOAD_ADDRESS, 4) - RTR_PSX_HEADER_SIZE;
    uint32_t offset = address - header;
    if (offset != RTR_PSX_ENTRY && offset != RTR_PSX_SIZE)
        return true;
    uint32_t actual = (uint32_t)rtr_load_le(desc->content + offset, 4);
    /* A tool may pad the program to whole sectors. */
    bool is_padded = offset == RTR_PSX_SIZE && actual - word < RTR_PSX_HEADER_SIZE;
    return actual == word || is_padded ||
           rtr_symbols_fail_other_build(desc, error,
                                        "it gives the program's %s as 0x%x, and that file's header as 0x%x",
                                        offset == RTR_PSX_SIZE ? "size" : "entry point", word, actual);
}

static const rtr_symbol *find_label(const rtr_symbols *symbols, const char *name)
{
    for (const rtr_symbol *symbol = symbols->list.items; symbol != RTR_ARRAY_END(symbols->list); symbol++)
        if (strcmp(symbol->name, name) == 0)
            return symbol;
    return NULL;
}

/* cc65's library clears the variables with a routine whose operands are their start and size. */
bool rtr_symbols_check_cc65_variables(const rtr_symbols_desc *desc, const rtr_symbols *symbols, rtr_error *error)
{
    enum { START_LOW = 1, START_HIGH = 5, MIDDLE = 8, SIZE_HIGH = 12, CPY = 25, SIZE_LOW = 26, CPY_OPCODE = 0xc0 };
    static const uint8_t middle[] = {0xa9, 0x00, 0xa8, 0xa2}; /* lda #0, tay, ldx # */
    const rtr_symbol *start = find_label(symbols, "__BSS_RUN__");
    const rtr_symbol *size = find_label(symbols, "__BSS_SIZE__");
    if (!start || !size || !find_label(symbols, "zerobss"))
        return true;
    bool has_other = false;
    for (size_t offset = 0; offset + SIZE_LOW < desc->content_size; offset++) {
        const uint8_t *code = desc->content + offset;
        if (*code != *middle || memcmp(code + MIDDLE, middle, sizeof middle) != 0 || code[CPY] != CPY_OPCODE)
            continue;
        uint32_t cleared_start = code[START_HIGH] * 256U + code[START_LOW];
        uint32_t cleared_size = code[SIZE_HIGH] * 256U + code[SIZE_LOW];
        if (cleared_start == start->address && cleared_size == size->address)
            return true;
        has_other = true;
    }
    return !has_other || rtr_symbols_fail_other_build(
                             desc, error, "it has %u bytes of variables at 0x%04x, but the code clears others",
                             size->address, start->address);
}
