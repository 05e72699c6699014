/* Lists of labels, with no sizes.
 *
 *     al 006000 ._health      VICE's, which ld65 writes for -Ln
 *     01:d000 wHealth         RGBDS's, with the bank first; see https://rgbds.gbdev.io/sym */
#include "trace/symbols/table.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

enum { GB_BANK_SIZE = 0x4000, GB_ROM_END = 0x8000, NES_ROM_START = 0x8000 };

static bool take_hex(char **text, uint32_t *number)
{
    size_t length = strspn(*text, "0123456789abcdefABCDEF");
    char *end;
    unsigned long long wide = strtoull(*text, &end, 16);
    bool ok = length && end == *text + length && wide <= UINT32_MAX;
    *number = (uint32_t)wide;
    *text = end;
    return ok;
}

static char *take_name(char *text)
{
    size_t blanks = strspn(text, BLANKS);
    text += blanks;
    text[strcspn(text, BLANKS)] = 0;
    return blanks && *text ? text : NULL;
}

static rtr_symbol label_at(const char *name, uint32_t address, uint32_t end)
{
    return (rtr_symbol){.name = name,
                        .address = address,
                        .size = end - address,
                        .is_size_guessed = true,
                        .rom_offset = RTR_NO_ROM_OFFSET};
}

/* Where the memory that holds an address ends, on the NES and near enough on other 6502s. */
static uint32_t end_of_6502_area(uint32_t address)
{
    static const uint32_t ends[] = {0x100, 0x200, 0x800, NES_ROM_START, 0x10000};
    for (size_t i = 0; i < RTR_COUNT(ends); i++)
        if (address < ends[i])
            return ends[i];
    return address + 1;
}

static bool is_compilers_label(const char *name)
{
    return *name == 'L' && strlen(name) == 5 && strspn(name + 1, "0123456789ABCDEF") == 4;
}

/* The file has no banks, so it cannot name an address in a ROM that has them. */
static bool has_nes_banks(const rtr_symbols_desc *desc)
{
    enum { PRG_COUNT = 4, UNBANKED_COUNT = 2 };
    return desc->content_size > PRG_COUNT && memcmp(desc->content, "NES\x1a", 4) == 0 &&
           desc->content[PRG_COUNT] > UNBANKED_COUNT;
}

bool rtr_read_vice_labels(const rtr_symbols_desc *desc, rtr_lines *lines, rtr_symbols *symbols, rtr_error *error)
{
    do {
        char *text = rtr_text_trim(lines->text);
        if (!*text)
            continue;
        bool is_label = strncmp(text, "al", 2) == 0;
        text += is_label ? 2 + strspn(text + 2, BLANKS) : 0;
        text += strncmp(text, "C:", 2) == 0 ? 2 : 0;
        uint32_t address;
        const char *name = is_label && take_hex(&text, &address) ? take_name(text) : NULL;
        if (!name || *name++ != '.' || !*name)
            return rtr_lines_fail(lines, error, "expected a label, such as 'al 006000 ._health'");
        rtr_symbol symbol = label_at(name, address, end_of_6502_area(address));
        symbol.is_local = *name == '@' || (is_compilers_label(name) && address >= NES_ROM_START);
        if (strncmp(name, "__", 2) == 0 || (address >= NES_ROM_START && has_nes_banks(desc)))
            symbol.kind = RTR_SYMBOL_CONSTANT;
        symbols->has_c_underscores |= strcmp(name, "_main") == 0;
        if (!rtr_symbols_add(symbols, symbol, error))
            return false;
    } while (rtr_lines_next(lines));
    return rtr_symbols_check_cc65_variables(desc, symbols, error);
}

/* Further banks of RAM lie where trace/model/consoles.c lists them. */
static rtr_symbol game_boy_label(const char *name, uint32_t bank, uint32_t address)
{
    enum { NOT_RECORDED = 0x1000000 };
    static const struct {
        uint32_t start, end, first_moved_bank, moved_to;
    } areas[] = {
        {0x8000, 0xa000, 1, NOT_RECORDED}, {0xa000, 0xc000, 1, 0x16000}, {0xc000, 0xd000, 0, 0},
        {0xd000, 0xe000, 2, 0x10000},      {0xfe00, 0xfea0, 0, 0},       {0xff80, 0xffff, 0, 0},
    };
    if (address < GB_ROM_END) {
        /* In a ROM of 32 KiB, bank 0 may run on through the second half. */
        rtr_symbol symbol = label_at(name, address, (address | (GB_BANK_SIZE - 1)) + 1);
        symbol.rom_offset = bank ? bank * GB_BANK_SIZE + address % GB_BANK_SIZE : address;
        return symbol;
    }
    for (size_t i = 0; i < RTR_COUNT(areas); i++) {
        if (address < areas[i].start || address >= areas[i].end)
            continue;
        rtr_symbol symbol = label_at(name, address, areas[i].end);
        uint32_t bank_size = areas[i].end - areas[i].start;
        if (areas[i].moved_to && bank >= areas[i].first_moved_bank)
            symbol.address += areas[i].moved_to + (bank - areas[i].first_moved_bank) * bank_size - areas[i].start;
        return symbol;
    }
    return label_at(name, address, address + 1);
}

bool rtr_read_rgbds_symbols(const rtr_symbols_desc *desc, rtr_lines *lines, rtr_symbols *symbols, rtr_error *error)
{
    if (desc->console && *desc->console && !rtr_symbols_for_console(desc, "gb") &&
        !rtr_symbols_for_console(desc, "gbc") && !rtr_symbols_for_console(desc, "megaduck"))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: a .sym file is read only for the Game Boy", desc->name);
    /* WLA DX writes the same lines, as one of several sections. */
    bool is_in_labels = true;
    do {
        lines->text[strcspn(lines->text, ";")] = 0;
        char *text = rtr_text_trim(lines->text);
        if (*text == '[')
            is_in_labels = strcmp(text, "[labels]") == 0;
        if (!is_in_labels || !*text || *text == '[' || strncmp(text, "BOOT:", strlen("BOOT:")) == 0)
            continue;
        uint32_t first;
        uint32_t address = 0;
        bool ok = take_hex(&text, &first);
        bool is_label = ok && *text == ':';
        if (is_label) {
            text++;
            ok = take_hex(&text, &address) && address <= UINT16_MAX && first <= UINT16_MAX;
        }
        const char *name = ok ? take_name(text) : NULL;
        if (!name)
            return rtr_lines_fail(lines, error, "expected a bank, an address and a name, such as '00:c000 wHealth'");
        rtr_symbol symbol = is_label ? game_boy_label(name, first, address) : label_at(name, first, first + 1);
        symbol.kind = is_label ? RTR_SYMBOL_LABEL : RTR_SYMBOL_CONSTANT;
        symbol.is_local = strpbrk(name, ".@");
        if (desc->content && symbol.rom_offset != RTR_NO_ROM_OFFSET && symbol.rom_offset > desc->content_size)
            return rtr_symbols_fail_other_build(desc, error, "%s is in bank %u, past the ROM's end", name, first);
        if (!rtr_symbols_add(symbols, symbol, error))
            return false;
    } while (rtr_lines_next(lines));
    return true;
}
