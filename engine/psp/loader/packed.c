#include "engine/psp/loader/packed.h"

enum { COMMAND_BITS = 16, NO_SEGMENT = INT32_MAX };

/* A form says whether the command relocates or only moves to another place, and what follows it. */
enum {
    RELOCATES = 0x01,
    OFFSET_MASK = 0x06,
    OFFSET_IN_COMMAND = 0x00,
    OFFSET_CONTINUES = 0x02,
    OFFSET_FOLLOWS = 0x04,
    LOW_HALF_MASK = 0x38,
    LOW_HALF_ZERO = 0x00,
    LOW_HALF_AS_BEFORE = 0x08,
    LOW_HALF_FOLLOWS = 0x10,
};

/* A list's first byte is its size, and counts as an entry. */
static rtr_reader read_list(rtr_reader *stream)
{
    return rtr_read_section(stream, stream->left ? *stream->next : 1);
}

psp_packed_table psp_packed_open(const uint8_t *bytes, size_t size, uint32_t segment_count)
{
    psp_packed_table table = {.stream = rtr_reader_of(bytes, size),
                              .segment_bits = 1,
                              .segment_count = segment_count,
                              .last.place_segment = NO_SEGMENT};
    rtr_read_bytes(&table.stream, 2);
    table.form_bits = rtr_read_byte(&table.stream);
    table.kind_bits = rtr_read_byte(&table.stream);
    table.forms = read_list(&table.stream);
    table.kinds = read_list(&table.stream);
    while ((uint64_t)1 << table.segment_bits < segment_count)
        table.segment_bits++;
    table.stream.failed |= table.form_bits + table.segment_bits + table.kind_bits > COMMAND_BITS;
    return table;
}

static uint32_t take_bits(uint32_t *command, unsigned count)
{
    uint32_t bits = *command & ((1U << count) - 1);
    *command >>= count;
    return bits;
}

static uint8_t look_up(psp_packed_table *table, rtr_reader list, uint32_t index)
{
    table->stream.failed |= index >= list.left;
    return index < list.left ? list.next[index] : 0;
}

static void move(psp_packed_table *table, uint8_t form, uint32_t segment, uint32_t rest)
{
    table->last.place_segment = segment;
    if ((form & OFFSET_MASK) == OFFSET_IN_COMMAND)
        table->last.offset = rest;
    else if ((form & OFFSET_MASK) == OFFSET_FOLLOWS)
        table->last.offset = (uint32_t)rtr_read_le(&table->stream, 4);
    else
        table->stream.failed = true;
}

/* What is left of the command is a signed step, or the high half of one. */
static void step(psp_packed_table *table, uint8_t form, uint32_t rest)
{
    uint32_t sign = 1U << (COMMAND_BITS - table->form_bits - table->segment_bits - table->kind_bits) >> 1;
    uint32_t distance = (rest ^ sign) - sign;
    if ((form & OFFSET_MASK) == OFFSET_IN_COMMAND)
        table->last.offset += distance;
    else if ((form & OFFSET_MASK) == OFFSET_CONTINUES)
        table->last.offset += distance << COMMAND_BITS | (uint32_t)rtr_read_le(&table->stream, 2);
    else if ((form & OFFSET_MASK) == OFFSET_FOLLOWS)
        table->last.offset = (uint32_t)rtr_read_le(&table->stream, 4);
    else
        table->stream.failed = true;
}

static uint16_t read_low_half(psp_packed_table *table, uint8_t form)
{
    if ((form & LOW_HALF_MASK) == LOW_HALF_FOLLOWS)
        return (uint16_t)rtr_read_le(&table->stream, 2);
    if ((form & LOW_HALF_MASK) == LOW_HALF_AS_BEFORE)
        return table->last.kind == PSP_PACKED_HIGH_HALF ? table->last.low_half : 0;
    table->stream.failed |= (form & LOW_HALF_MASK) != LOW_HALF_ZERO;
    return 0;
}

bool psp_packed_next(psp_packed_table *table, psp_packed_relocation *relocation)
{
    while (table->stream.left && !table->stream.failed) {
        uint32_t command = (uint32_t)rtr_read_le(&table->stream, 2);
        uint8_t form = look_up(table, table->forms, take_bits(&command, table->form_bits));
        uint32_t segment = take_bits(&command, table->segment_bits);
        table->stream.failed |= segment >= table->segment_count;
        if (!(form & RELOCATES)) {
            move(table, form, segment, command);
            continue;
        }
        uint8_t kind = look_up(table, table->kinds, take_bits(&command, table->kind_bits));
        step(table, form, command);
        table->last.low_half = read_low_half(table, form);
        table->last.kind = (psp_packed_kind)kind;
        table->last.value_segment = segment;
        table->stream.failed |= kind > PSP_PACKED_CALL || table->last.place_segment == NO_SEGMENT;
        *relocation = table->last;
        return !table->stream.failed;
    }
    return false;
}
