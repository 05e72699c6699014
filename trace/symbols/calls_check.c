/* A list of names holds none of the program's bytes, and may leave out any routine. But when a rebuild has moved the
 * code, a row of called addresses has no names, and the file has the same row at another place. */
#include "trace/symbols/table.h"

#include "trace/base/reader.h"

#include <stdlib.h>
#include <string.h>

/* A row this long does not fit by chance, even where every seventh byte has a label. */
enum { ROW = 8, FURTHEST_MOVE = 4096 /* in places where an instruction can start */ };
enum { LABELLED = 1, SEEN = 2, CALLED = 4 };

typedef struct code {
    const uint8_t *bytes;
    size_t size;
    uint32_t address;
    uint32_t bank;      /* as from rtr_bank_key */
    unsigned alignment; /* of instructions */
    /* Whether the four bytes at an address are a call. */
    bool (*is_call)(const uint8_t *bytes, uint32_t address, uint32_t *target);
} code;

static bool is_6502_call(const uint8_t *bytes, uint32_t address, uint32_t *target)
{
    (void)address;
    *target = (uint32_t)rtr_load_le(bytes + 1, 2);
    return *bytes == 0x20;
}

static bool is_game_boy_call(const uint8_t *bytes, uint32_t address, uint32_t *target)
{
    (void)address;
    *target = (uint32_t)rtr_load_le(bytes + 1, 2);
    return *bytes == 0xcd;
}

static bool is_mips_call(const uint8_t *bytes, uint32_t address, uint32_t *target)
{
    uint32_t word = (uint32_t)rtr_load_le(bytes, 4);
    *target = (address & 0xf0000000) | (word & 0x03ffffff) << 2;
    return word >> 26 == 3;
}

static bool is_thumb_call(const uint8_t *bytes, uint32_t address, uint32_t *target)
{
    enum { SIGN = 1 << 22 };
    uint32_t word = (uint32_t)rtr_load_le(bytes, 4);
    uint32_t offset = (word & 0x7ff) << 12 | (word >> 16 & 0x7ff) << 1;
    *target = address + 4 + (offset ^ SIGN) - SIGN;
    return (word & 0xf800f800) == 0xf800f000;
}

/* Gives how far the labels reach. */
static size_t mark_labels(const rtr_symbols *symbols, const code *in, uint8_t *marks)
{
    size_t end = 0;
    for (const rtr_symbol *symbol = symbols->list.items; symbol != RTR_ARRAY_END(symbols->list); symbol++) {
        uint32_t offset = symbol->address - in->address;
        if (offset >= in->size || !rtr_bank_keys_agree(in->bank, rtr_bank_key(symbol->address, symbol->rom_offset)))
            continue;
        marks[offset] = LABELLED;
        end = RTR_MAX(end, (size_t)offset + 1);
    }
    return end;
}

static void mark_calls(const code *in, uint8_t *marks)
{
    for (uint32_t offset = 0; offset + 4 <= in->size; offset += in->alignment) {
        uint32_t target;
        if (!in->is_call(in->bytes + offset, in->address + offset, &target) || target - in->address >= in->size)
            continue;
        /* Data often looks like a call of one byte, but seldom twice like the same. */
        uint8_t *mark = &marks[target - in->address];
        *mark |= in->alignment > 1 || *mark & SEEN ? CALLED : SEEN;
    }
}

/* A table of jumps fits any other. */
static bool is_evenly_spaced(const uint32_t row[ROW])
{
    size_t repeats = 0;
    for (size_t i = 2; i < ROW; i++)
        repeats += row[i] - row[i - 1] == row[i - 1] - row[i - 2];
    return repeats >= ROW / 2;
}

static bool find_labelled_row(const uint32_t row[ROW], const uint8_t *marks, const code *in, uint32_t *start)
{
    uint32_t length = row[ROW - 1] - *row;
    uint32_t reach = FURTHEST_MOVE * in->alignment;
    *start = *row > reach ? *row - reach : 0;
    for (; *start <= *row + reach && *start + length < in->size; *start += in->alignment) {
        size_t met = 0;
        while (met < ROW && marks[*start + row[met] - *row] & LABELLED)
            met++;
        if (met == ROW)
            return true;
    }
    return false;
}

static bool check_rows(const rtr_symbols_desc *desc, const code *in, const uint8_t *marks, rtr_error *error)
{
    uint32_t row[ROW] = {0};
    size_t unnamed = 0;
    for (uint32_t offset = 0; offset < in->size; offset++) {
        if (!(marks[offset] & CALLED))
            continue;
        unnamed = marks[offset] & LABELLED ? 0 : unnamed + 1;
        memmove(row, row + 1, sizeof row - sizeof *row);
        row[ROW - 1] = offset;
        uint32_t start;
        if (unnamed >= ROW && !is_evenly_spaced(row) && find_labelled_row(row, marks, in, &start))
            return rtr_symbols_fail_other_build(desc, error, "its routines from 0x%04x on are called from 0x%04x on",
                                                in->address + start, in->address + *row);
    }
    return true;
}

static bool check_code(const rtr_symbols_desc *desc, const rtr_symbols *symbols, code in, rtr_error *error)
{
    uint8_t *marks = calloc(in.size + 1, 1);
    if (!marks)
        return rtr_fail_memory(error);
    size_t labelled_size = mark_labels(symbols, &in, marks);
    in.size = RTR_MIN(in.size, labelled_size + (size_t)FURTHEST_MOVE * in.alignment);
    mark_calls(&in, marks);
    bool ok = check_rows(desc, &in, marks, error);
    free(marks);
    return ok;
}

static bool check_nes(const rtr_symbols_desc *desc, const rtr_symbols *symbols, rtr_error *error)
{
    enum { HEADER_SIZE = 16, PRG_COUNT = 4, FLAGS = 6, HAS_TRAINER = 4, BANK_SIZE = 0x4000, BUS_END = 0x10000 };
    uint32_t size = desc->content[PRG_COUNT] * (uint32_t)BANK_SIZE;
    if (size > 2 * BANK_SIZE || HEADER_SIZE + size > desc->content_size || desc->content[FLAGS] & HAS_TRAINER)
        return true;
    code in = {desc->content + HEADER_SIZE, size, BUS_END - size, RTR_NO_ROM_OFFSET, 1, is_6502_call};
    return check_code(desc, symbols, in, error);
}

static bool check_game_boy(const rtr_symbols_desc *desc, const rtr_symbols *symbols, rtr_error *error)
{
    enum { BANK_SIZE = 0x4000, MOST_BANKS = 512 };
    for (uint32_t bank = 0; bank < RTR_MIN(desc->content_size / BANK_SIZE, (size_t)MOST_BANKS); bank++) {
        uint32_t offset = bank * BANK_SIZE;
        uint32_t address = bank ? BANK_SIZE : 0;
        code in = {desc->content + offset, BANK_SIZE, address, rtr_bank_key(address, offset), 1, is_game_boy_call};
        if (!check_code(desc, symbols, in, error))
            return false;
    }
    return true;
}

bool rtr_symbols_check_calls(const rtr_symbols_desc *desc, const rtr_symbols *symbols, rtr_error *error)
{
    if (rtr_content_starts_with(desc, "NES\x1a", 16))
        return check_nes(desc, symbols, error);
    if (rtr_symbols_for_console(desc, "gb") || rtr_symbols_for_console(desc, "gbc"))
        return check_game_boy(desc, symbols, error);
    if (rtr_content_starts_with(desc, "PS-X EXE", RTR_PSX_HEADER_SIZE)) {
        uint32_t address = (uint32_t)rtr_load_le(desc->content + RTR_PSX_LOAD_ADDRESS, 4);
        size_t size = desc->content_size - RTR_PSX_HEADER_SIZE;
        code in = {desc->content + RTR_PSX_HEADER_SIZE, size, address, RTR_NO_ROM_OFFSET, 4, is_mips_call};
        return check_code(desc, symbols, in, error);
    }
    code rom = {desc->content, desc->content_size, RTR_GBA_ROM, RTR_NO_ROM_OFFSET, 2, is_thumb_call};
    return !rtr_symbols_for_console(desc, "gba") || check_code(desc, symbols, rom, error);
}
