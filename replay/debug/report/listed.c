#include "replay/debug/report/listed.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

void rtr_cycle_text(rtr_bus_cycle cycle, char text[RTR_CYCLE_TEXT])
{
    snprintf(text, RTR_CYCLE_TEXT, "%-5s $%04X = $%02X", rtr_bus_kind(cycle), rtr_bus_address(cycle),
             rtr_bus_data(cycle));
}

json_t *rtr_cycle_json(uint64_t tick, rtr_bus_cycle cycle)
{
    return json_pack("{sI si si ss}", "cycle", (json_int_t)tick, "address", rtr_bus_address(cycle), "data",
                     rtr_bus_data(cycle), "kind", rtr_bus_kind(cycle));
}

static bool has(const rtr_cpulog_row *row, size_t field)
{
    return rtr_cpulog_has(row->fields, field);
}

static const char *short_name(const char *column)
{
    const char *dot = strchr(column, '.');
    return dot ? dot + 1 : column;
}

/* Gives the number of bytes, which is 0 when the row has none. */
static size_t disassemble(const rtr_cpulog_row *row, uint8_t bytes[RTR_M6502_MOST_BYTES], char *text)
{
    *text = 0;
    if (!has(row, RTR_CPULOG_OPCODE) || !has(row, RTR_CPULOG_OPERAND))
        return 0;
    bytes[0] = (uint8_t)row->values[RTR_CPULOG_OPCODE];
    bytes[1] = (uint8_t)row->values[RTR_CPULOG_OPERAND];
    bytes[2] = (uint8_t)(row->values[RTR_CPULOG_OPERAND] >> 8);
    rtr_m6502_disassemble((uint16_t)row->values[RTR_CPULOG_PC], bytes, text);
    return rtr_m6502_size_of(bytes[0]);
}

static void put_code(rtr_buffer *line, const rtr_cpulog_row *row)
{
    uint8_t bytes[RTR_M6502_MOST_BYTES];
    char text[RTR_M6502_TEXT_SIZE];
    size_t size = disassemble(row, bytes, text);
    for (size_t i = 0; i < RTR_M6502_MOST_BYTES; i++)
        if (i < size)
            rtr_buffer_printf(line, " %02X", bytes[i]);
        else
            rtr_buffer_printf(line, "   ");
    rtr_buffer_printf(line, " %c%-12s", size && !rtr_m6502_is_documented(bytes[0]) ? '*' : ' ', text);
}

/* Its label is the second part of its column's name. */
static void put_extra(rtr_buffer *line, const char *column, int64_t value)
{
    char text[RTR_CPULOG_VALUE_TEXT];
    rtr_cpulog_spell_extra(column, value, text);
    rtr_buffer_printf(line, " ");
    for (const char *next = short_name(column); *next && *next != '.'; next++)
        rtr_buffer_printf(line, "%c", toupper((unsigned char)*next));
    rtr_buffer_printf(line, ":%s", text);
}

void rtr_put_row_fields(rtr_buffer *line, const rtr_cpulog_row *row)
{
    static const char *const formats[RTR_CPULOG_FIELD_COUNT] = {
        [RTR_CPULOG_A] = " A:%02" PRIX64,       [RTR_CPULOG_X] = " X:%02" PRIX64,
        [RTR_CPULOG_Y] = " Y:%02" PRIX64,       [RTR_CPULOG_P] = " P:%02" PRIX64,
        [RTR_CPULOG_S] = " SP:%02" PRIX64,      [RTR_CPULOG_CYCLE] = " CYC:%" PRId64,
        [RTR_CPULOG_SCANLINE] = " V:%" PRId64,  [RTR_CPULOG_DOT] = " H:%" PRId64,
        [RTR_CPULOG_FRAME] = " FRAME:%" PRId64, [RTR_CPULOG_COUNT] = " COUNT:%" PRId64,
        [RTR_CPULOG_BANK] = " BANK:%" PRId64,
    };
    for (size_t field = RTR_CPULOG_A; field < RTR_CPULOG_FIELD_COUNT; field++)
        if (has(row, field) && formats[field] && (field != RTR_CPULOG_BANK || row->values[field] != RTR_CPULOG_NO_BANK))
            rtr_buffer_printf(line, formats[field], row->values[field]);
    for (size_t i = 0; i < row->extra_count; i++)
        put_extra(line, row->extras[i].name, row->values[RTR_CPULOG_FIELD_COUNT + i]);
    if (has(row, RTR_CPULOG_LINE))
        rtr_buffer_printf(line, " LINE:%" PRId64, row->values[RTR_CPULOG_LINE]);
}

void rtr_put_listed(rtr_buffer *line, const rtr_listed *listed)
{
    const rtr_cpulog_row *row = &listed->row;
    if (listed->sequence) {
        rtr_buffer_printf(line, "[%s] CYC:%" PRIu64, listed->sequence, listed->bus->tick);
    } else {
        if (has(row, RTR_CPULOG_PC))
            rtr_buffer_printf(line, "%04" PRIX64 " ", row->values[RTR_CPULOG_PC]);
        if (has(row, RTR_CPULOG_OPERAND) || !row->extra_count)
            put_code(line, row);
        rtr_put_row_fields(line, row);
    }
    if (listed->has_bank)
        rtr_buffer_printf(line, " BANK:%u", listed->bank);
    if (listed->bus)
        rtr_buffer_printf(line, " FRAME:%" PRIu64, listed->frame);
}

json_t *rtr_row_json(const rtr_cpulog_row *row)
{
    json_t *object = json_object();
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++)
        if (has(row, field))
            json_object_set_new(object, short_name(rtr_cpulog_column_name(field)), json_integer(row->values[field]));
    for (size_t i = 0; i < row->extra_count; i++)
        json_object_set_new(object, short_name(row->extras[i].name),
                            json_integer(row->values[RTR_CPULOG_FIELD_COUNT + i]));
    uint8_t bytes[RTR_M6502_MOST_BYTES];
    char text[RTR_M6502_TEXT_SIZE];
    if (disassemble(row, bytes, text))
        json_object_set_new(object, "text", json_string(text));
    return object;
}

json_t *rtr_listed_json(const rtr_listed *listed)
{
    json_t *object = rtr_row_json(&listed->row);
    if (!listed->bus)
        return object;
    json_t *cycles = json_array();
    for (size_t i = 0; i < listed->bus->cycle_count; i++)
        json_array_append_new(cycles, rtr_cycle_json(listed->bus->ticks[i], listed->bus->cycles[i]));
    if (listed->sequence)
        json_object_set_new(object, "text", json_string(listed->sequence));
    if (listed->has_bank)
        json_object_set_new(object, "bank", json_integer(listed->bank));
    if (listed->is_in_rom)
        json_object_set_new(object, "rom_offset", json_integer(listed->rom_offset));
    uint64_t dma_cycles = listed->bus->end_tick - listed->bus->tick - listed->bus->cycle_count;
    if (dma_cycles)
        json_object_set_new(object, "dma_cycles", json_integer((json_int_t)dma_cycles));
    json_object_set_new(object, "frame", json_integer((json_int_t)listed->frame));
    json_object_set_new(object, "bus", cycles);
    return object;
}

void rtr_json_add_listed_names(json_t *element, const rtr_listed_names *names)
{
    if (*names->label)
        json_object_set_new(element, "label", rtr_json_string(names->label));
    if (*names->operand)
        json_object_set_new(element, "operand_name", rtr_json_string(names->operand));
    if (names->source.file)
        json_object_set_new(element, "source",
                            json_pack("{s:o, s:o, s:i}", "function", rtr_json_string(names->source.function), "file",
                                      rtr_json_string(names->source.file), "line", (int)names->source.line));
}
