/* A .dbg file holds none of the program's bytes, but it says which instructions use each label. In its own build,
 * those instructions hold the label's address. */
#include "trace/symbols/ld65.h"

#include "trace/base/reader.h"

#include <stdlib.h>

/* `lda table+2` may reach past the label that it names, so one label that is never met proves nothing in assembly. */
enum { LEAST_MISSES = 2, TESTED_FOR_EACH_MISS = 10, NEIGHBOURS = 3 };

typedef struct tally {
    const ld65_record *label;
    uint32_t end; /* the next label's address */
    unsigned met;
    unsigned missed;
} tally;

/* How long an instruction is that names one fixed address, by the 6502's pattern of opcodes; or else 0. */
static uint32_t direct_length(uint8_t opcode)
{
    enum { JSR = 0x20, MODE = 0x1c, ZERO_PAGE = 0x04, ABSOLUTE = 0x0c };
    if (opcode == JSR || (opcode & MODE) == ABSOLUTE)
        return 3;
    return (opcode & MODE) == ZERO_PAGE ? 2 : 0;
}

static void count_use(const ld65_file *file, const rtr_symbols_desc *desc, const ld65_record *line, tally *uses)
{
    if (!line || line->type != LD65_ABSENT || line->spans.count != 1)
        return;
    const ld65_record *span = ld65_nth(file, LD65_SPAN, line->spans, 0);
    if (!span || span->type != LD65_ABSENT || span->size < 2 || span->size > 3)
        return;
    uint32_t offset = ld65_rom_offset(file, ld65_get(file, LD65_SEGMENT, span->segment), span->start);
    if ((uint64_t)offset + span->size > desc->content_size)
        return;
    uint64_t operand = rtr_load_le(desc->content + offset + 1, span->size - 1);
    bool is_met = operand >= uses->label->value && operand < uses->end;
    bool is_direct = direct_length(desc->content[offset]) == span->size;
    /* Three bytes are an absolute address, but with an index it may lie anywhere. */
    enum { INDEXED = 0x18 };
    bool is_indexed = (desc->content[offset] & INDEXED) == INDEXED;
    uses->met += is_met;
    uses->missed += !is_met && (is_direct || (span->size == 3 && !is_indexed));
}

static int compare_tallies(const void *left, const void *right)
{
    return RTR_COMPARE(((const tally *)left)->label->value, ((const tally *)right)->label->value);
}

static bool is_tested(const ld65_record *record)
{
    return record->is_label && record->segment != LD65_ABSENT && record->value <= UINT16_MAX;
}

/* Sets where each label ends, which is at the next one of its own segment. */
static bool find_ends(const ld65_file *file, tally *tallies, size_t count, rtr_error *error)
{
    tally *sorted = calloc(count + 1, sizeof *sorted);
    tally *later = calloc(file->records[LD65_SEGMENT].count + 1, sizeof *later);
    for (size_t i = 0; sorted && i < count; i++)
        sorted[i] = tallies[i];
    if (sorted && later)
        qsort(sorted, count, sizeof *sorted, compare_tallies);
    for (size_t i = count; sorted && later && i--;) {
        const ld65_record *label = sorted[i].label;
        const ld65_record *segment = is_tested(label) ? ld65_get(file, LD65_SEGMENT, label->segment) : NULL;
        if (!segment)
            continue;
        tally *next = &later[label->segment];
        if (!next->label)
            next->end = RTR_MAX(segment->start + segment->size, label->value + 1);
        else if (next->label->value != label->value)
            next->end = next->label->value;
        next->label = label;
        tallies[label - file->records[LD65_SYMBOL].items].end = next->end;
    }
    bool ok = sorted && later;
    free(sorted);
    free(later);
    return ok || rtr_fail_memory(error);
}

static const ld65_record *find_moved(const ld65_file *file, tally *tallies, size_t count)
{
    qsort(tallies, count, sizeof *tallies, compare_tallies);
    const ld65_record *moved = NULL;
    size_t tested = 0;
    size_t misses = 0;
    size_t in_a_row = 0;
    for (const tally *uses = tallies; uses < tallies + count; uses++) {
        if (!uses->met && !uses->missed)
            continue;
        tested++;
        in_a_row = uses->met ? 0 : in_a_row + 1;
        if (uses->met)
            continue;
        moved = uses->label;
        misses++;
        bool is_from_c = file->records[LD65_C_SYMBOL].count && moved->name[0] == '_' && moved->name[1] != '_';
        if (is_from_c || in_a_row == NEIGHBOURS)
            return moved;
    }
    return misses >= LEAST_MISSES && misses * TESTED_FOR_EACH_MISS >= tested ? moved : NULL;
}

static bool check_uses(const ld65_file *file, const rtr_symbols_desc *desc, rtr_error *error)
{
    size_t count = file->records[LD65_SYMBOL].count;
    tally *tallies = calloc(count + 1, sizeof *tallies);
    if (!tallies)
        return rtr_fail_memory(error);
    for (uint32_t id = 0; id < count; id++)
        tallies[id].label = ld65_get(file, LD65_SYMBOL, id);
    bool ok = find_ends(file, tallies, count, error);
    for (uint32_t id = 0; ok && id < count; id++) {
        const ld65_record *user = ld65_get(file, LD65_SYMBOL, id);
        tally *uses = &tallies[user->exported < count ? user->exported : id];
        for (uint32_t i = 0; uses->end && i < user->references.count; i++)
            count_use(file, desc, ld65_nth(file, LD65_LINE, user->references, i), uses);
    }
    const ld65_record *moved = ok ? find_moved(file, tallies, count) : NULL;
    free(tallies);
    if (!moved)
        return ok;
    return rtr_symbols_fail_other_build(desc, error, "it has %s at 0x%04x, but the code there uses another address",
                                        moved->name, moved->value);
}

bool ld65_check_build(const ld65_file *file, const rtr_symbols_desc *desc, rtr_error *error)
{
    if (!desc->content || !file->has_one_output)
        return true;
    for (uint32_t id = 0; id < file->records[LD65_SEGMENT].count; id++) {
        const ld65_record *segment = ld65_get(file, LD65_SEGMENT, id);
        if (segment->output && (uint64_t)segment->output_offset + segment->size > desc->content_size)
            return rtr_symbols_fail_other_build(desc, error, "its segment %s lies past that file's end", segment->name);
    }
    return check_uses(file, desc, error);
}
