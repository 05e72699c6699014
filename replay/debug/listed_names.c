#include "replay/debug/listed_names.h"

#include "trace/model/m6502/disassemble.h"

#include <stdlib.h>
#include <string.h>

enum { NES_HEADER_SIZE = 16 };

static void name_place(const rtr_symbols *symbols, uint32_t address, uint32_t rom_offset, char text[RTR_NAME_TEXT])
{
    const rtr_symbol *symbol = rtr_symbols_at(symbols, address, rom_offset);
    if (symbol)
        snprintf(text, RTR_NAME_TEXT, address == symbol->address ? "%s" : "%s+%u", symbol->shown,
                 address - symbol->address);
}

/* In the listing's text, an address follows a $ that has no # before it. */
static bool find_operand(const rtr_cpulog_row *row, uint32_t *address)
{
    if (!rtr_cpulog_has(row->fields, RTR_CPULOG_OPCODE) || !rtr_cpulog_has(row->fields, RTR_CPULOG_OPERAND))
        return false;
    int64_t operand = row->values[RTR_CPULOG_OPERAND];
    uint8_t bytes[] = {(uint8_t)row->values[RTR_CPULOG_OPCODE], (uint8_t)operand, (uint8_t)(operand >> 8)};
    char text[RTR_M6502_TEXT_SIZE];
    rtr_m6502_disassemble((uint16_t)row->values[RTR_CPULOG_PC], bytes, text);
    const char *sign = strchr(text, '$');
    if (!sign || strchr(text, '#'))
        return false;
    *address = (uint32_t)strtoul(sign + 1, NULL, 16);
    return true;
}

void rtr_name_listed(const rtr_symbols *symbols, const rtr_listed *listed, rtr_listed_names *names)
{
    *names = (rtr_listed_names){0};
    if (!symbols || listed->sequence || !rtr_cpulog_has(listed->row.fields, RTR_CPULOG_PC))
        return;
    uint32_t pc = (uint32_t)listed->row.values[RTR_CPULOG_PC];
    uint32_t rom_offset = listed->is_in_rom ? NES_HEADER_SIZE + listed->rom_offset : RTR_NO_ROM_OFFSET;
    name_place(symbols, pc, rom_offset, names->label);
    rtr_source_line lines[RTR_MAX_INLINED];
    if (rtr_symbols_source(symbols, pc, rom_offset, lines))
        names->source = lines[0];
    uint32_t operand;
    if (!find_operand(&listed->row, &operand))
        return;
    bool is_in_same_bank = listed->is_in_rom && operand / RTR_M6502_WINDOW_SIZE == pc / RTR_M6502_WINDOW_SIZE;
    name_place(symbols, operand, is_in_same_bank ? rom_offset + operand - pc : RTR_NO_ROM_OFFSET, names->operand);
}
