/* cc65's library is built without -g, so a .dbg file has its routines only as imports, with no addresses. The
 * instructions that call them hold those. */
#include "trace/symbols/ld65.h"

#include "trace/base/reader.h"

#include <string.h>

enum { JSR = 0x20, RTI = 0x40, JMP = 0x4c, RTS = 0x60, JMP_INDIRECT = 0x6c, LONGEST_INSTRUCTION = 3 };

/* By the 6502's pattern of opcodes. */
static uint32_t length_of(uint8_t opcode)
{
    static const uint8_t by_low_digit[16] = {2, 2, 2, 2, 2, 2, 2, 2, 1, 2, 1, 2, 3, 3, 3, 3};
    if (opcode == JSR || (opcode & 0x1d) == 0x19)
        return 3;
    return opcode == RTI || opcode == RTS ? 1 : by_low_digit[opcode & 0xf];
}

/* Up to the first return or jump that no branch passes, so that a neighbour without a name is not taken in. */
static uint32_t measure_routine(const uint8_t *code, uint32_t most)
{
    uint32_t furthest_target = 0;
    uint32_t size = 0;
    while (size < most && size + length_of(code[size]) <= most) {
        const uint8_t *instruction = code + size;
        size += length_of(*instruction);
        bool is_branch = (*instruction & 0x1f) == 0x10;
        if (is_branch && instruction[1] <= INT8_MAX)
            furthest_target = RTR_MAX(furthest_target, size + instruction[1]);
        bool leaves = *instruction == RTS || *instruction == RTI || *instruction == JMP || *instruction == JMP_INDIRECT;
        if (leaves && size > furthest_target)
            break;
    }
    return size;
}

static uint32_t target_of(const ld65_file *file, const rtr_symbols_desc *desc, const ld65_record *line)
{
    const ld65_record *span = line && line->spans.count == 1 ? ld65_nth(file, LD65_SPAN, line->spans, 0) : NULL;
    if (!span || line->type != LD65_ABSENT || span->type != LD65_ABSENT || span->size != LONGEST_INSTRUCTION)
        return LD65_ABSENT;
    uint32_t offset = ld65_rom_offset(file, ld65_get(file, LD65_SEGMENT, span->segment), span->start);
    if ((uint64_t)offset + span->size > desc->content_size)
        return LD65_ABSENT;
    const uint8_t *code = desc->content + offset;
    return *code == JSR || *code == JMP ? (uint32_t)rtr_load_le(code + 1, 2) : LD65_ABSENT;
}

/* None where the calls disagree, as after `jsr table+3`. */
static uint32_t called_address(const ld65_file *file, const rtr_symbols_desc *desc, const ld65_record *import)
{
    uint32_t address = LD65_ABSENT;
    for (uint32_t i = 0; i < import->references.count; i++) {
        uint32_t target = target_of(file, desc, ld65_nth(file, LD65_LINE, import->references, i));
        if (target == LD65_ABSENT)
            continue;
        if (address != LD65_ABSENT && address != target)
            return LD65_ABSENT;
        address = target;
    }
    return address;
}

/* Where several banks have the address, the library's code is in the segment CODE. */
static const ld65_record *segment_at(const ld65_file *file, uint32_t address)
{
    const ld65_record *found = NULL;
    size_t count = 0;
    for (uint32_t id = 0; id < file->records[LD65_SEGMENT].count; id++) {
        const ld65_record *segment = ld65_get(file, LD65_SEGMENT, id);
        if (!segment->output || address - segment->start >= segment->size)
            continue;
        if (strcmp(segment->name, "CODE") == 0)
            return segment;
        found = segment;
        count++;
    }
    return count == 1 ? found : NULL;
}

bool ld65_add_library(const ld65_file *file, const rtr_symbols_desc *desc, rtr_symbols *symbols, rtr_error *error)
{
    for (uint32_t id = 0; id < file->records[LD65_SYMBOL].count; id++) {
        const ld65_record *import = ld65_get(file, LD65_SYMBOL, id);
        if (import->value != LD65_ABSENT || import->exported != LD65_ABSENT)
            continue;
        uint32_t address = called_address(file, desc, import);
        const ld65_record *segment = address == LD65_ABSENT ? NULL : segment_at(file, address);
        if (!segment)
            continue;
        /* ld65_check_build has seen that the segment lies within the content. */
        uint32_t inside = address - segment->start;
        uint32_t offset = ld65_rom_offset(file, segment, inside);
        rtr_symbol routine = {.name = import->name,
                              .kind = RTR_SYMBOL_FUNCTION,
                              .address = address,
                              .size = measure_routine(desc->content + offset, segment->size - inside),
                              .is_size_guessed = true,
                              .rom_offset = offset};
        if (!rtr_symbols_add(symbols, routine, error))
            return false;
    }
    return true;
}
